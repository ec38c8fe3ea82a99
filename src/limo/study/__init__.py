"""The config, the stored formats and the stages that the workflow's rules run."""

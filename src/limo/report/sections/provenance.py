"""What is needed to run the study again."""

import yaml

from limo.report.blocks import Bullets, Listing, Section
from limo.report.folder import StudyFolder


def provenance(study: StudyFolder) -> Section:
    record = study.provenance
    versions = ", ".join(f"{name} {version}" for name, version in record["versions"].items())
    checksums = "\n".join(
        f"{checksum}  {dataset}/{file}"
        for dataset, files in record["checksums"].items()
        for file, checksum in files.items()
    )
    config = yaml.safe_dump(record["config"], sort_keys=False, allow_unicode=True)
    facts = [
        f"Seed: {record['seed']}",
        f"Commit: {record['commit'] or 'none recorded'}",
        f"Hardware: {record['hardware']}",
        f"Versions: {versions}",
    ]
    listings = [Listing("Config", config.rstrip()), Listing("SHA-256 of the data", checksums)]
    return Section("Provenance", [Bullets(facts), *listings])

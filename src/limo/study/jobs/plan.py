"""The jobs of a study: which there are, and what each reads and writes."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from itertools import product
from pathlib import Path
from typing import Any, NamedTuple

from limo.datasets.catalog import remote_file
from limo.report.registry import SECTIONS
from limo.store.provenance import load_provenance
from limo.store.written import listing_file
from limo.study.description import dataset_credit, describe_study
from limo.study.jobs import report_tasks, tasks
from limo.study.jobs.resources import batches
from limo.study.paths import filled, local_path, original, slug
from limo.study.reuse.finished import TABLES
from limo.study.reuse.recipes import other_weak_labels
from limo.study.study import Study
from limo.training.entry import compares_families, needs_all_rows, thresholds_of


class JobKey(NamedTuple):
    """A rule, and the values of its wildcards."""

    rule: str
    wildcards: tuple[str, ...] = ()


_RENDERED = ["pages", "figures", "tables"]
Jobs = dict[JobKey, tasks.Task]


def _mirror(study: Study) -> str | None:
    mirror = study.config.mirror
    if not mirror or "://" in mirror:
        return mirror
    # Given on the command line, it is meant from the working folder.
    beside = local_path(mirror, study.folder)
    return str(beside) if beside.is_dir() else mirror


def data_jobs(study: Study, dataset: str) -> Jobs:
    """The downloads of a dataset, its parsing and its splits."""
    entry, source, paths = study.datasets[dataset], study.sources[dataset], study.paths
    jobs: Jobs = {}
    split_table = None
    if study.reuse and entry.name in study.reuse.datasets:
        split_table = study.reuse.finished.table("splits")
        source = replace(source, authors_file=None)
    for file in [] if entry.path else source.files:
        jobs[JobKey("download", (dataset, file.name))] = tasks.Download(
            copy=file,
            dataset=entry.name,
            file=file.name,
            sha256=remote_file(entry.name, file.name).sha256,
            mirror=_mirror(study),
            cache=Path(study.config.cache).expanduser(),
        )
    jobs[JobKey("prepare", (dataset,))] = tasks.Prepare(
        parts=source.parts,
        label_files=source.label_files,
        data=paths.data(dataset),
        file_names=[file.name for file in (*source.parts, *source.label_files)],
        labels=source.labels,
        options=entry.options,
        catalog_name=None if entry.path else entry.name,
        given_split=not entry.path and source.split_kind == "given",
        weak_file=source.weak_file,
        weak_labels=None if source.weak_file else entry.training_labels.labels,
        other_weak_labels=other_weak_labels(entry, study.config),
        unknown=entry.training_labels.file_unknown,
        groups=entry.splits.groups,
    )
    jobs[JobKey("split", (dataset,))] = tasks.MakeSplits(
        data=paths.data(dataset),
        authors_file=source.authors_file,
        split_files=list(source.split_files),
        split_table=split_table,
        splits=paths.splits(dataset),
        dataset=entry.name,
        seed=study.config.seed,
        kind=source.split_kind,
        count=source.n_splits,
        test_share=entry.splits.test_share,
        repeats=entry.splits.n_repeats if source.split_kind in ("kfold", "stratified") else 1,
        weakenings=entry.training_labels.steps,
        clean_share=entry.training_labels.clean_share,
        weak_in_files=entry.training_labels.splits_unknown,
        group_duplicates=entry.splits.group_duplicates,
    )
    return jobs


def _scores_task(
    study: Study, dataset: str, method: str, numbers: list[int], seed_number: int, scores: Path
) -> tasks.Train | tasks.ImportScores:
    entry, paths, own = study.all_methods[method], study.paths, study.datasets[original(dataset)]
    name = own.name
    if not entry.scores:
        return tasks.Train(
            data=paths.data(original(dataset)),
            splits=paths.splits(dataset),
            scores=scores,
            dataset=name,
            seed=study.config.seed,
            seed_number=seed_number,
            split_numbers=numbers,
            method=study.trainings[method],
            rate=study.rate(dataset)
            if "rate" in entry.told_rates and not entry.true_labels
            else None,
            true_labels=entry.true_labels,
            assumes_negative=entry.takes_unknown_labels is False and not entry.command,
            group_duplicates=own.splits.group_duplicates,
            one_inner_fold=own.splits.one_inner_fold and not needs_all_rows(entry),
            user_code=study.user_code[method],
        )
    patterns = (entry.scores, entry.predictions, entry.train_scores)
    test_scores, predictions, train_scores = (
        [filled(pattern, study.folder, dataset, number) for number in numbers] if pattern else []
        for pattern in patterns
    )
    return tasks.ImportScores(
        data=paths.data(dataset),
        splits=paths.splits(dataset),
        test_scores=test_scores,
        predictions=predictions,
        train_scores=train_scores,
        scores=scores,
        dataset=name,
        method=entry.name,
        split_numbers=numbers,
        suffixes=[Path(pattern or "").suffix for pattern in patterns],
    )


def _add_method_jobs(jobs: Jobs, study: Study, dataset: str) -> None:
    paths, scores, scored = study.paths, dict[str, Path](), dict[str, tasks.ScoredMethod]()
    for method, entry in study.all_methods.items():
        is_reused_or_idle = study.runs.get((dataset, method), True)
        if is_reused_or_idle:
            continue
        thresholds = thresholds_of(entry, study.measures)
        scored[method] = tasks.ScoredMethod(entry.name, thresholds, compares_families(entry))
        for seed, numbers in product(range(entry.seeds), batches(study, dataset, method)):
            span = f"{numbers[0]}-{numbers[-1]}" + (f"-seed{seed + 1}" if seed else "")
            scores[f"{method}/{span}"] = file = paths.scores(dataset, method, span)
            scoring = _scores_task(study, dataset, method, numbers, seed, file)
            jobs[JobKey(scoring.stage, (dataset, method, span))] = scoring
    if not scored:
        return
    jobs[JobKey("evaluate", (dataset,))] = tasks.Evaluate(
        data=paths.data(original(dataset)),
        splits=paths.splits(dataset),
        scores=scores,
        evaluation=paths.evaluation(dataset),
        dataset=study.datasets[original(dataset)].name,
        methods=scored,
        true_labels=[key for key in scored if study.all_methods[key].true_labels],
        measures=study.measures,
        user_code=study.measures_code,
    )


def _add_variant_jobs(jobs: Jobs, study: Study) -> None:
    """The same splits with other training labels, and the methods on them."""
    trained_on = {dataset for dataset, _ in study.new_runs}
    for key, weakenings in study.variants.weakenings.items():
        if key in trained_on:
            split: Any = jobs[JobKey("split", (original(key),))]
            variant = replace(split, splits=study.paths.splits(key), weakenings=weakenings)
            jobs[JobKey("split", (key,))] = variant
            _add_method_jobs(jobs, study, key)


def _evaluation(study: Study, dataset: str, method: str) -> Path:
    return study.paths.reused if study.runs[dataset, method] else study.paths.evaluation(dataset)


def _reused_points(study: Study) -> set[tuple[str, str]]:
    """The runs that a finished study's sweep gives."""
    return {run for run, is_reused in study.runs.items() if is_reused} - study.own_runs


def _sweep(study: Study) -> tuple[list[dict[str, Any]], list[Path]]:
    points, files, reused = [], dict[Path, int](), _reused_points(study)
    for kind, setting, dataset, method in study.variants.points:
        point = {
            "dataset": study.datasets[original(dataset)].name,
            "method": study.all_methods[method].name,
            "kind": kind,
            "setting": setting,
            "evaluation": files.setdefault(_evaluation(study, dataset, method), len(files)),
            "variant": None if method in study.methods else method,
            "is_reused": (dataset, method) in reused,
        }
        points.append(point)
    return points, list(files)


def _add_reuse_job(jobs: Jobs, study: Study) -> None:
    reuse = study.reuse
    if not (reuse and any(study.runs.values())):
        return
    # A method that is also trained needs its validation values on every dataset for its plots.
    is_extended = len(reuse.datasets) < len(study.datasets)
    needs_validation = is_extended and reuse.finished.table("validation").is_file()
    names = [*TABLES, *["validation"] * needs_validation, *["sweep"] * bool(_reused_points(study))]
    jobs[JobKey("reuse")] = report_tasks.ReuseResults(
        tables={name: reuse.finished.table(name) for name in names},
        splits={name: study.paths.splits(slug(name)) for name in reuse.datasets},
        evaluation=study.paths.reused,
        report=reuse.finished.folder,
        methods=reuse.methods,
        measures=study.measures.keys,
    )


def _own_scores(study: Study, jobs: Jobs) -> dict[str, Path]:
    """The scores of the study's own runs, without those that a sweep adds."""
    return {
        "/".join(key.wildcards): job.output
        for key, job in jobs.items()
        if key.wildcards[:-1] in study.own_runs
    }


def _add_section_jobs(jobs: Jobs, study: Study) -> None:
    paths = study.paths
    for name, section in SECTIONS.items():
        if section.computation is None:
            continue
        reads_scores = section.computation.reads_scores
        keys = [study.solver_dataset] if section.computation.reads_dataset else []
        datasets = {
            study.datasets[key].name: key for key in (study.datasets if reads_scores else keys)
        }
        jobs[JobKey(name)] = report_tasks.ComputeSection(
            data={dataset: paths.data(key) for dataset, key in datasets.items()},
            splits={dataset: paths.splits(key) for dataset, key in datasets.items()},
            scores=_own_scores(study, jobs) if reads_scores else {},
            tables=[paths.report / table for table in section.computation.tables],
            section=name,
            seed=study.config.seed,
            report=paths.report,
            outdates=_RENDERED if section in study.sections else [],
            origin=paths.origin(name),
        )


def _dropped_sections(study: Study) -> list[str]:
    """Those of the last report that the config no longer has, and whose tables must go."""
    with suppress(ValueError):
        last = load_provenance(study.paths.report)["sections"]
        return [name for name in SECTIONS if name in last and name not in study.config.sections]
    return []


def _add_result_jobs(jobs: Jobs, study: Study) -> None:
    paths, (sweep, sweep_evaluations) = study.paths, _sweep(study)
    jobs[JobKey("collect")] = report_tasks.Collect(
        data={entry.name: paths.data(key) for key, entry in study.datasets.items()},
        splits={entry.name: paths.splits(key) for key, entry in study.datasets.items()},
        scores=list(_own_scores(study, jobs).values()),
        evaluations=list(dict.fromkeys(_evaluation(study, *run) for run in study.own_runs)),
        sweep_evaluations=sweep_evaluations,
        sweep=sweep,
        tables=paths.collected,
        provenance=paths.provenance,
        credits={entry.name: dataset_credit(entry) for entry in study.datasets.values()},
        description=describe_study(study),
        report=paths.report,
        outdates=[*_RENDERED, "rank", *_dropped_sections(study)],
        origin=paths.origin("collect"),
        verifies=_settings_files(study, jobs),
    )
    jobs[JobKey("rank")] = report_tasks.Rank(
        results=paths.results,
        directions={key: own.higher_is_better for key, own in study.measures.own.items()},
        summary=paths.summary,
        ranks=paths.ranks,
        report=paths.report,
        outdates=_RENDERED,
        origin=paths.origin("rank"),
    )


def _add_report_jobs(jobs: Jobs, study: Study) -> None:
    paths, report = study.paths, study.paths.report
    results = [*paths.collected.values(), paths.summary, paths.ranks]
    tables, figures = [listing_file(report, "tables")], [listing_file(report, "figures")]
    for section in study.sections:
        computed = section.computation.tables if section.computation else ()
        results += [report / name for name in computed]
        tables += [report / name for name in section.exports]
    drawn, pages = [*results, *figures], [paths.page, paths.readme]
    for kind, sources, written in (
        (report_tasks.Tables, results, tables),
        (report_tasks.Figures, results, figures),
        (report_tasks.Pages, drawn, pages),
    ):
        jobs[JobKey(kind.stage)] = kind(
            provenance=paths.provenance,
            sources=sources,
            written=written,
            names=[path.relative_to(report).as_posix() for path in written],
            report=report,
            outdates=["pages"] if written is figures else [],
            origin=paths.origin(kind.stage),
        )
    unused = [name for name, section in SECTIONS.items() if section not in study.sections]
    jobs[JobKey("publish")] = report_tasks.Publish(
        provenance=paths.provenance,
        sources=[*drawn, *tables, *pages],
        target=paths.published,
        extent=study.config.publish,
        verifies=_settings_files(study, [key for key in jobs if key.rule not in unused]),
    )


def _settings_files(study: Study, keys: Iterable[JobKey]) -> list[Path]:
    return [study.paths.settings(rule, *wildcards) for rule, wildcards in keys]


def plan_jobs(study: Study) -> Jobs:
    """Every job that the study can run. A job comes after those whose results it reads."""
    jobs: Jobs = {}
    for dataset in study.datasets:
        jobs |= data_jobs(study, dataset)
        _add_method_jobs(jobs, study, dataset)
    _add_variant_jobs(jobs, study)
    _add_reuse_job(jobs, study)
    _add_result_jobs(jobs, study)
    _add_section_jobs(jobs, study)
    _add_report_jobs(jobs, study)
    return jobs

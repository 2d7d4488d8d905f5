"""Where each released module and name is now.

"old.module": "new.module"            A module or a whole package moved. If the old one still
                                      exists, the names that it lacks are taken from the new one.
"old.module:name": "new.module:name"  One name moved or was renamed. It wins over a module's row.

A row may lead to another row. A name that the product no longer uses leads to `factcheck_retired`.
"""

MOVED: dict[str, str] = {
    # annotations
    "annotations.adjudication": "annotations.review.items",
    "annotations.answers": "annotations.answers.annotating",
    "annotations.blinding": "annotations.queue.blinding",
    "annotations.bulk": "annotations.items.locking",
    "annotations.claims": "annotations.items.claims",
    "annotations.content": "annotations.answers.content",
    "annotations.imported": "annotations.items.imported",
    "annotations.imported:ImportedAnswer": "annotations.answers.imported:ImportedAnswer",
    "annotations.imported:add_span_items": "annotations.answers.saving:add_span_items",
    "annotations.imported:store_answers": "annotations.answers.imported:store_answers",
    "annotations.items": "annotations.items.sync",
    "annotations.leases": "annotations.queue.leases",
    "annotations.presenting": "annotations.queue.presenting",
    "annotations.qualification": "annotations.queue.qualification",
    "annotations.quality.qualifying:Standing": "annotations.quality.qualifying:RoundResult",
    "annotations.quality.qualifying:standings": "annotations.quality.qualifying:round_results",
    "annotations.queue": "annotations.queue.ordering",
    "annotations.resolutions": "annotations.consensus.storing",
    "annotations.revisions": "annotations.answers.saving",
    "annotations.rulings": "annotations.review.verdicts",
    "annotations.searches": "annotations.items.searches",
    "annotations.settlement": "annotations.consensus.rules",
    "annotations.settlement:BEST_SCORE_FOR": "annotations.answers.prefilling:BEST_SCORE_FOR",
    "annotations.settlement:CONTRADICTION_SCORE": (
        "annotations.verdicts.ratings:CONTRADICTION_SCORE"
    ),
    "annotations.settlement:Finding": "annotations.verdicts.ratings:Finding",
    "annotations.settlement:SUPPORTED_ABOVE": "annotations.verdicts.ratings:SUPPORTED_ABOVE",
    "annotations.settlement:SUPPORTING_SCORE": "annotations.verdicts.ratings:SUPPORTED_ABOVE",
    "annotations.settlement:Settlement": "annotations.consensus.rules:Consensus",
    "annotations.settlement:UNSUPPORTED_BELOW": "annotations.verdicts.ratings:UNSUPPORTED_BELOW",
    "annotations.settlement:marked_characters": "annotations.answers.content:marked_characters",
    "annotations.settlement:model_finding": "annotations.verdicts.ratings:model_finding",
    "annotations.settlement:outcome_of": "annotations.answers.prefilling:outcome_of",
    "annotations.settlement:prefill": "annotations.answers.prefilling:prefill",
    "annotations.settlement:settle": "annotations.consensus.rules:consensus_of",
    "annotations.settlement:stance_of": "annotations.verdicts.ratings:stance_of",
    "annotations.settlement:verdict_from_ratings": (
        "annotations.verdicts.ratings:verdict_from_ratings"
    ),
    "annotations.settlement:whole_ratings": "annotations.answers.prefilling:whole_ratings",
    "annotations.standings": "annotations.verdicts.rules",
    "annotations.standings:Standing": "annotations.verdicts.rules:VerdictState",
    "annotations.suggestions": "annotations.items.suggestions",
    "annotations.tasks:import_upload": "annotations.interchange.uploads:import_upload",
    "annotations.uncited": "annotations.items.sync",
    "annotations.uncited:detection_items": "annotations.items.claims:detection_items",
    "annotations.validation": "annotations.answers.validation",
    "annotations.verdicts": "annotations.verdicts.storing",
    "annotations.verdicts:standing_of": "annotations.verdicts.storing:state_of",
    "annotations.interchange.importing:SQLITE_PAUSE_SECONDS": "corpus.bulk:SQLITE_PAUSE_SECONDS",
    # corpus
    "corpus.reading.articles:HTML_SUFFIXES": "corpus.reading.readers:HTML_SUFFIXES",
    "corpus.reading.articles:MARKDOWN_SUFFIXES": "corpus.reading.readers:MARKDOWN_SUFFIXES",
    "corpus.reading.articles:SHORT_FRAGMENT_CHARACTERS": (
        "corpus.reading.readers:SHORT_FRAGMENT_CHARACTERS"
    ),
    "corpus.resolution:FIRST_RETRY": "corpus.citations:FIRST_RETRY",
    "corpus.resolution:LONGEST_RETRY": "corpus.citations:LONGEST_RETRY",
    "corpus.resolution:retry_time": "corpus.citations:retry_time",
    "corpus.tasks:CITATIONS_PER_JOB": "corpus.resolution:CITATIONS_PER_JOB",
    "corpus.tasks:poll_feed": "corpus.feeds:poll_feed",
    "corpus.tasks:read_feed_entry": "corpus.feeds:read_feed_entry",
    "corpus.tasks:resolve_project": "corpus.resolution:resolve_project",
    "corpus.prepared:prepared": "factcheck_retired.corpus:prepared",
    # factcheck_site
    "factcheck_site.api.throttling:SharedCounts": "factcheck_retired.factcheck_site:SharedCounts",
    # jobs
    # ml
    "ml.deberta:project_positions_once": "factcheck_retired.ml:project_positions_once",
    "ml.evaluation.support:wrong_citations": "ml.datasets.mismatched:wrong_citations",
    "ml.judging.cited:with_flags": "ml.flags.raising:with_flags",
    "ml.flags:record_flags": "ml.flags.publication:record_flags",
    "ml.flags:rule_flags": "ml.flags.raising:rule_flags",
    "ml.flags:study_type": "ml.flags.publication:study_type",
    # verification
    "verification.active": "verification.registry.active",
    "verification.checks": "verification.pipeline.checks",
    "verification.claims": "verification.pipeline.spans",
    "verification.confidence": "verification.reports.confidence",
    "verification.dataset_files": "verification.registry.dataset_files",
    "verification.inference": "verification.registry.serving",
    "verification.model_files": "verification.registry.model_files",
    "verification.predicting": "verification.pipeline.predicting",
    "verification.prefill": "verification.pipeline.steps",
    "verification.prefill:prefill": "verification.pipeline.steps:run_steps",
    "verification.ratings": "verification.pipeline.judging",
    "verification.receivers:queue_prefill": "verification.receivers:queue_pipeline",
    "verification.reports.findings:CAVEAT": "verification.reports.wording:CAVEAT",
    "verification.reports.findings:MEANINGS": "verification.reports.wording:MEANINGS",
    "verification.reports.findings:ScoredPassage": "verification.reports.grounds:ScoredPassage",
    "verification.reports.findings:current_verdicts": (
        "verification.reports.queries:current_verdicts"
    ),
    "verification.reports.findings:with_evidence": "verification.reports.queries:with_evidence",
    "verification.scratch": "verification.pipeline.scratch",
    "verification.stored_folders": "verification.registry.stored_folders",
    "verification.tasks:prefill_project": "verification.tasks:run_pipeline",
    "verification.uncited.chart": "verification.reports.balance",
    "verification.uncited.detection": "verification.pipeline.detection",
    "verification.uncited.gathering": "verification.pipeline.gathering",
    "verification.uncited.output": "verification.reports.printing",
    "verification.uncited.selection": "verification.pipeline.selection",
    "verification.uncited.weighing": "verification.reports.article_verdict",
    "verification.unlabelled": "verification.training.unlabelled",
    "verification.versions": "verification.registry.versions",
}

package dev.assay.api;

import dev.assay.plan.JudgeOverrides;
import dev.assay.report.Result;
import dev.assay.value.RunId;
import java.io.IOException;

/** What can be done both with a stored run and with a stored set of them. */
public sealed interface RunOrSet permits Run, SetOfRuns {
  RunId id();

  /** The result as it now stands. */
  Result report() throws IOException;

  /** Does what is still lacking, from the stored inputs, and repeats nothing. */
  Result resume(Limits limits, WorkOptions options) throws IOException;

  /** Has workers do what is still lacking, or follows them if they are at it already. */
  Result resume(Limits limits, WorkOptions options, Workers workers) throws IOException;

  /** Applies the current checks to the stored attempts. Starts no program. */
  Result replay() throws IOException;

  /** Runs the current probes on the stored attempts. Calls no model. */
  Result probe(WorkOptions options) throws IOException;

  /** Has the current rubric judged. Items that have a ruling are not paid for again. */
  Result judge(JudgeOverrides judge, WorkOptions options) throws IOException;
}

package dev.assay.check;

import dev.assay.plan.Grading;
import dev.assay.plan.Plan;
import dev.assay.plan.PlannedCase;
import dev.assay.suite.Case;
import dev.assay.suite.Criteria;
import dev.assay.suite.Suite;
import dev.assay.value.Problems;
import dev.assay.value.Words;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.TreeMap;

/** Works out today's criteria for a run's saved attempts. */
public final class Regrading {
  private Regrading() {}

  /**
   * Today's criteria for each case. A case that is gone, or asks something else now, keeps its own.
   */
  public static Map<String, Criteria> criteria(
      Plan plan, Grading current, Suite today, Problems problems) {
    var criteria = new TreeMap<>(current.criteria());
    var gone = new LinkedHashSet<>(plan.cases().keySet());
    var reworded = new ArrayList<String>();
    for (Case evalCase : today.cases()) {
      PlannedCase planned = plan.cases().get(evalCase.id());
      if (planned == null) {
        continue;
      }
      gone.remove(planned.id());
      if (planned.wording().equals(evalCase.task().wording())) {
        criteria.put(
            planned.id(), ReadOnlyCheck.addedTo(evalCase.criteria(), planned.accessOfAll()));
      } else {
        reworded.add(planned.id());
      }
    }
    if (!gone.isEmpty()) {
      problems.warn(
          null, "no longer in the suite, and graded as before: " + Words.some(gone), null);
    }
    if (!reworded.isEmpty()) {
      problems.warn(
          null,
          "the task has changed since this run, so the earlier criteria stay for: "
              + Words.some(reworded),
          "The saved attempts answer the old task. `assay run` tries the new one.");
    }
    Plan.Analysis analysis = plan.analysis();
    if (!today.settings().among(plan.conditions().size()).gate().equals(analysis.gate())
        || today.settings().scoring() != analysis.scoring()) {
      problems.warn(
          null,
          "the gate or score of " + today.name() + " has changed, and this run keeps its own",
          "They are fixed before any result is seen. The next run takes the new ones.");
    }
    return criteria;
  }
}

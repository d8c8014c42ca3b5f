package dev.assay.api;

import dev.assay.plan.Factor;
import dev.assay.plan.JudgeOverrides;
import dev.assay.value.ProblemException;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What to compare.
 *
 * @param laterRun the name of a second run, of which the first is the baseline; null to stay within
 *     one
 * @param conditions the baseline and the candidate, or empty for the planned ones. With two runs,
 *     one name stands for both
 * @param vary what is meant to differ between two runs; empty for the guidance
 * @param explainer the judge that says how each case's outputs differ; null for none
 */
public record CompareRequest(
    @Nullable String laterRun,
    List<String> conditions,
    List<Factor> vary,
    @Nullable JudgeOverrides explainer) {
  public CompareRequest {
    conditions = List.copyOf(conditions);
    vary = List.copyOf(vary);
    if (conditions.size() > 2
        || (laterRun == null && !conditions.isEmpty() && Set.copyOf(conditions).size() != 2)) {
      throw new ProblemException(
          "--conditions takes two names: the baseline, then the candidate", null);
    }
  }
}

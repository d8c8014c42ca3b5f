package dev.assay.api;

import static java.util.Objects.requireNonNullElse;

import dev.assay.plan.CostEstimate;
import dev.assay.plan.Plan;
import dev.assay.render.EstimateText;
import dev.assay.render.LiveReport;
import dev.assay.render.Table;
import dev.assay.suite.Access;
import dev.assay.suite.Agent;
import dev.assay.suite.AgentAndModel;
import dev.assay.value.Durations;
import dev.assay.value.Words;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Says whom {@code doctor --live} will call, and about what that costs. */
record LiveForecast(List<LiveAttempt> attempts, Duration limit) {
  List<String> lines() {
    var table = new Table("");
    table.row("agent", "judge", "estimate");
    var costs = new ArrayList<CostEstimate>();
    var shells = new LinkedHashSet<String>();
    int judgments = 0;
    for (LiveAttempt attempt : attempts) {
      Plan plan = attempt.plan();
      if (plan == null) {
        continue;
      }
      AgentAndModel performer = plan.conditions().getFirst().performer();
      AgentAndModel judge = plan.grading().judge();
      judgments += judge == null ? 0 : 1;
      costs.add(attempt.estimate());
      table.row(
          LiveReport.label(
              performer.agent().kind(), modelOf(performer), attempt.agent().condition()),
          judge == null ? "none" : judge.equals(performer) ? "the same" : judge.toString(),
          requireNonNullElse(new EstimateText(costs.getLast()).amount(), "unknown"));
      if (attempt.agent().runner().effectiveAccess(Access.READ) == Access.SHELL
          && !(performer.agent() instanceof Agent.Http)) {
        shells.add(performer.agent().kind());
      }
    }
    var lines = new ArrayList<>(table.toString().lines().toList());
    CostEstimate all = CostEstimate.sum(costs.stream());
    lines.add(
        "That is %s and %s%s."
            .formatted(
                Words.count(costs.size(), "attempt"),
                Words.count(judgments, "judgment"),
                total(all)));
    lines.addAll(new EstimateText(all.priced()).notes());
    lines.add(
        "An attempt takes about 3 model requests, and a judgment 1. Each is stopped after "
            + Durations.describe(limit)
            + ".");
    if (!shells.isEmpty()) {
      lines.add(
          "The task only reads, but these can run commands, as in any run: "
              + String.join(", ", shells)
              + ".");
    }
    return lines;
  }

  private static @Nullable String modelOf(AgentAndModel performer) {
    return performer.model() == null && performer.agent().isCliOrApi()
        ? "its default model"
        : performer.model();
  }

  private static String total(CostEstimate all) {
    CostEstimate priced = all.priced();
    return priced.isEmpty()
        ? "; the price is not known"
        : new EstimateText(priced).afterCalls()
            + (priced.equals(all) ? "" : ", besides calls of unknown cost");
  }
}

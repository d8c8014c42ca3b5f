package dev.assay.api;

import dev.assay.git.CheckoutAtRef;
import dev.assay.load.Discovery;
import dev.assay.plan.ExperimentBuilder;
import dev.assay.plan.JudgeOverrides;
import dev.assay.plan.Overrides;
import dev.assay.planning.Preflight;
import dev.assay.session.FolderContents;
import dev.assay.session.FolderContents.Entry;
import dev.assay.session.ProcessContext;
import dev.assay.suite.Agent;
import dev.assay.suite.Models;
import dev.assay.suite.Selection;
import dev.assay.suite.Suite;
import dev.assay.value.Problem;
import dev.assay.value.ProblemException;
import dev.assay.value.Problems;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Tells a suite that a change has broken from one that was broken before. The cause may be in any
 * file, so a suite with errors is read again in a copy of the whole checkout at the ref.
 */
final class NewErrors {
  private static final Overrides AS_WRITTEN =
      new Overrides(
          List.of(),
          List.of(),
          JudgeOverrides.NONE,
          List.of(),
          List.of(),
          null,
          new Overrides.Limits(null, null, null, null, null),
          Overrides.Design.PLAIN);

  private final ProcessContext context;
  private final CheckoutAtRef checkout;
  private final Renames renames;
  private final Models models;
  private @Nullable Path copy;

  NewErrors(ProcessContext context, CheckoutAtRef checkout, Renames renames) {
    this.context = context;
    this.checkout = checkout;
    this.renames = renames;
    models = context.models();
  }

  /** Whether an entry has an error that it did not have at the ref. */
  boolean areIn(Entry entry) throws IOException {
    if (entry.file() == null || errors(entry).isEmpty()) {
      return false;
    }
    Path target = Discovery.real(entry.target());
    Path earlier = Files.isDirectory(target) ? renames.ofSkill(target).orElse(target) : target;
    if (!checkout.had(earlier)) {
      return true;
    }
    if (copy == null) {
      copy = checkout.newCopy();
      checkout.restore(checkout.root(), copy);
    }
    var then = new ArrayList<>(messages(copy, checkout.in(copy, earlier)));
    List<String> now = messages(checkout.root(), target);
    return now.isEmpty() || !now.stream().allMatch(then::remove);
  }

  /** Reads from the root, so that both versions name their files alike. */
  private List<String> messages(Path root, Path target) {
    var there =
        new ProcessContext(
            context.variables(), root, context.storeFolder(), context.clock(), context.cancelled());
    return FolderContents.read(there, Files.exists(target) ? List.of(target) : List.of()).stream()
        .flatMap(entry -> errors(entry).stream())
        .map(problem -> problem.message().replace(root.toString(), ""))
        .toList();
  }

  /** Those that show without an agent, a login or a fixture's setup. */
  private List<Problem> errors(Entry entry) {
    var problems = new Problems();
    problems.addAll(entry.problems());
    Suite suite = entry.suite();
    if (suite != null) {
      suite.cases().forEach(evalCase -> Preflight.checkFiles(evalCase.fixture(), problems));
      try {
        new ExperimentBuilder(suite, AS_WRITTEN, models, problems)
            .design(Selection.ALL, Agent.Outside::new, (_, today) -> today);
      } catch (ProblemException e) {
        problems.addAll(e.problems());
      }
    }
    return problems.all().stream().filter(Problem::isError).toList();
  }
}

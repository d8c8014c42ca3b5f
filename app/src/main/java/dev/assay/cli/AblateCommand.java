package dev.assay.cli;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.assay.author.Manuscript;
import dev.assay.author.Section;
import dev.assay.compare.Comparison;
import dev.assay.compare.RunResult;
import dev.assay.engine.Ledger;
import dev.assay.plan.JudgeOverrides;
import dev.assay.report.Ablation;
import dev.assay.report.Printable;
import dev.assay.report.ResultJson;
import dev.assay.stats.Safety;
import dev.assay.suite.Suite;
import dev.assay.value.Json;
import dev.assay.value.Problem;
import dev.assay.value.ProblemException;
import dev.assay.value.Problems;
import dev.assay.value.Words;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** {@code assay ablate}: takes out each section in turn, to find those that do no work. */
@Command(
    description = "Removes each section of a skill or prompt in turn, and says which are needed.",
    footer = {"", "Example: assay ablate skills/release-notes --repeats 5"})
final class AblateCommand implements Callable<Integer> {
  private static final int MOST_SECTIONS = 30;

  private final Surroundings around;

  @Parameters(
      index = "0",
      paramLabel = "SKILL",
      description = "A skill folder, or a suite that names a skill or a prompt.")
  Path target = Path.of(".");

  @Mixin AttemptOptions attempts = new AttemptOptions();
  @Mixin JudgeOptions judge = new JudgeOptions();
  @Mixin CommonOptions options = new CommonOptions();

  AblateCommand(Surroundings around) {
    this.around = around;
  }

  @Override
  public Integer call() throws IOException {
    var problems = new Problems();
    Suite suite = Wiring.reader(around, problems).read(target);
    problems.stopOnError();
    around.terminal().report(problems.all());
    Manuscript whole = Manuscript.of(suite);
    Optional<Problem> obstacle = whole.obstacle();
    obstacle.ifPresent(
        found ->
            around
                .terminal()
                .report(
                    List.of(
                        Problem.warning(
                            found.position(),
                            found.message(),
                            "The shorter version is only saved in the store."))));
    List<Section> sections = Section.of(whole.text());
    if (sections.size() < 2 || sections.size() > MOST_SECTIONS) {
      throw new ProblemException(
          whole.main()
              + " has "
              + Words.count(sections.size(), "section")
              + ", and it takes from 2 to "
              + MOST_SECTIONS,
          "Sections start at Markdown headings or, if there are none, at paragraphs.");
    }
    var judging = new JudgeOverrides(judge.agent, judge.model, false);
    Function<List<Section>, Manuscript> without =
        cut -> whole.with(Map.of(whole.main(), Section.without(whole.text(), cut)));
    try (var workshop = new Workshop(around, suite, attempts, options)) {
      var conditions = new ArrayList<>(List.of(workshop.condition("whole", whole, true)));
      for (int i = 0; i < sections.size(); i++) {
        conditions.add(
            workshop.condition(
                "without-" + (i + 1), without.apply(List.of(sections.get(i))), false));
      }
      ObjectNode json = Json.object().put("applied", false).putNull("final");
      Ledger each = workshop.run(conditions, suite.ownCases(), Workshop.Purpose.EXPLORE, judging);
      int code = Exit.PASSED;
      if (each != null) {
        var ablation =
            new Ablation(
                IntStream.range(0, sections.size())
                    .mapToObj(
                        i ->
                            new Ablation.Row(
                                sections.get(i).title(),
                                sections.get(i).tokens(),
                                each.result().comparisons().get(i)))
                    .toList(),
                each.result());
        workshop.show("\n" + ablation.text());
        json.set("sections", ablation.json());
        List<Section> idle =
            IntStream.range(0, sections.size())
                .filter(i -> ablation.rows().get(i).canGo())
                .mapToObj(sections::get)
                .toList();
        if (!idle.isEmpty()) {
          workshop.show(
              Printable.line(
                      "The final test, without "
                          + Words.some(idle.stream().map(Section::title).toList())
                          + ", saving about "
                          + idle.stream().mapToInt(Section::tokens).sum()
                          + " tokens:")
                  + "\n");
          code =
              confirm(
                  workshop,
                  whole,
                  without.apply(idle),
                  workshop.run(
                      List.of(
                          conditions.getFirst(),
                          workshop.condition("shorter", without.apply(idle), false)),
                      suite.ownCases(),
                      Workshop.Purpose.CONFIRM,
                      judging),
                  obstacle.isEmpty(),
                  json);
        }
      }
      workshop.conclude(json);
      return code;
    }
  }

  /** Sections that can each go may still not go together, as when two say the same thing. */
  private static int confirm(
      Workshop workshop,
      Manuscript whole,
      Manuscript shorter,
      @Nullable Ledger test,
      boolean writable,
      ObjectNode json)
      throws IOException {
    json.put("path", workshop.copy(shorter).toString());
    if (test == null) {
      return Exit.PASSED;
    }
    workshop.show(test);
    RunResult result = test.result();
    boolean safe =
        result.comparisons().getFirst().conclusion() instanceof Comparison.Measured measured
            && measured.forGate().safety(result.plan().analysis().gate().margin()) == Safety.PASS;
    boolean applied =
        safe
            && writable
            && workshop.agrees("Write the shorter version to " + whole.folder() + "?", false);
    if (applied) {
      workshop.apply(shorter, whole);
    }
    workshop.show(
        Printable.line(
                applied
                    ? "Wrote " + whole.main() + ". The old version is in " + workshop.where(whole)
                    : (safe ? "" : "Harm from these cuts together is not ruled out. ")
                        + "Your files are as they were. The shorter version is in "
                        + workshop.where(shorter))
            + "\n");
    json.put("applied", applied).set("final", ResultJson.of(result, test.gradings(), _ -> true));
    return Exit.of(result.standing());
  }
}

package dev.assay.cli;

import static java.util.Objects.requireNonNullElse;

import dev.assay.load.SuiteReader;
import dev.assay.plan.JudgeOverrides;
import dev.assay.plan.Overrides;
import dev.assay.plan.Plan;
import dev.assay.suite.Selection;
import dev.assay.suite.Suite;
import dev.assay.value.ProblemException;
import dev.assay.value.Problems;
import dev.assay.value.Words;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** What {@code run} and {@code plan} are told. */
final class RunOptions {
  @Parameters(
      index = "0",
      paramLabel = "TARGET",
      description =
          "A skill folder, a suite file, a folder that holds assay.yaml, or a prompt file with"
              + " --cases.")
  Path target = Path.of(".");

  @Parameters(index = "1..*", paramLabel = "CASE", description = "Only the cases with these ids.")
  List<String> ids = new ArrayList<>();

  @Option(
      names = "--tag",
      split = ",",
      paramLabel = "TAG",
      order = 1,
      description = "Only the cases with one of these tags.")
  List<String> tags = new ArrayList<>();

  @Option(
      names = "--cases",
      paramLabel = "FILE",
      order = 1,
      description = "The cases for a TARGET that is a prompt file or a skill.")
  @Nullable Path cases;

  @Option(
      names = "--conditions",
      split = ",",
      paramLabel = "NAME",
      order = 2,
      description = "The conditions to run; the first is the baseline.")
  List<String> conditions = new ArrayList<>();

  @Option(
      names = "--skill",
      paramLabel = "DIR",
      order = 5,
      description = "The skill to test, in place of the suite's.")
  List<Path> skills = new ArrayList<>();

  @Option(
      names = "--against",
      paramLabel = "GIT-REF",
      order = 7,
      description = "Compare the guidance with itself as it was at this ref.")
  @Nullable String against;

  @Option(
      names = "--diagnose",
      order = 8,
      description = "Also force the skill, and say whether it is found and whether it helps.")
  boolean diagnose;

  @Option(
      names = "--until-decided",
      order = 9,
      description = "Run rounds until the verdict is clear; --repeats is the cap, by default 10.")
  boolean untilDecided;

  @Mixin JudgeOptions judge = new JudgeOptions();

  @Option(
      names = "--no-judge",
      order = 12,
      description = "Leave the rubric unrun; `assay judge` can grade it later.")
  boolean noJudge;

  @Option(
      names = "--on-question",
      paramLabel = "TEXT",
      order = 24,
      description =
          "The reply when the agent stops to ask, or none. Default: to use its best judgement.")
  @Nullable String onQuestion;

  @Option(
      names = "--record",
      order = 28,
      description = "Add the result to history/<suite>.jsonl beside the suite.")
  boolean record;

  @Mixin AttemptOptions attempts = new AttemptOptions();

  @Option(
      names = "--shard",
      paramLabel = "I/N",
      order = 28,
      description = "Run only this part of the cases; `assay merge` joins the parts.")
  @Nullable String shard;

  private Venue share(String text) {
    Matcher parts = Pattern.compile("([1-9]\\d{0,5})/([1-9]\\d{0,5})").matcher(text);
    if (!parts.matches() || Integer.parseInt(parts.group(1)) > Integer.parseInt(parts.group(2))) {
      throw new ProblemException(
          "--shard cannot be " + Words.quote(text), "For the second of three, write 2/3.");
    }
    if (untilDecided || record) {
      throw new ProblemException(
          "--until-decided and --record need the whole run, so neither goes with --shard", null);
    }
    return new Venue.Share(Integer.parseInt(parts.group(1)), Integer.parseInt(parts.group(2)));
  }

  Launcher.Request request(Surroundings around, boolean onWorkers, Problems problems) {
    if (shard != null && onWorkers) {
      throw new ProblemException(
          "--shard and --temporal are two ways to spread a run", "Pass one or the other.");
    }
    Venue venue = shard != null ? share(shard) : onWorkers ? new Venue.Workers() : Venue.HERE;
    if (shard != null) {
      // Every machine must arrive at the same plan.
      attempts.seed = requireNonNullElse(attempts.seed, 1L);
    }
    SuiteReader reader = Wiring.reader(around, problems);
    Suite suite = cases == null ? reader.read(target) : reader.read(target, cases);
    if (onWorkers && attempts.parallel == null && suite.settings().parallel() == null) {
      attempts.parallel = TemporalOptions.PARALLEL;
    }
    if (onQuestion != null && onQuestion.isBlank()) {
      problems.error(null, "--on-question is empty", "Give the reply, or none.");
    }
    if (noJudge && (judge.agent != null || judge.model != null)) {
      problems.error(
          null, "--no-judge contradicts --judge and --judge-model", "Pass one or the other.");
    }
    return new Launcher.Request(
        suite,
        new Selection(ids, tags),
        attempts.overrides(
            around,
            new JudgeOverrides(judge.agent, judge.model, noJudge),
            conditions,
            skills.stream().flatMap(folder -> reader.skill(folder).stream()).toList(),
            onQuestion,
            new Overrides.Design(against, diagnose, untilDecided, false)),
        record,
        shard != null ? "--shard" : onWorkers ? Plan.ON_WORKERS : null,
        venue);
  }
}

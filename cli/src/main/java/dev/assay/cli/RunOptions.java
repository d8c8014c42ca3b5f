package dev.assay.cli;

import dev.assay.api.RunRequest;
import dev.assay.value.ProblemException;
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
          "A skill, a plugin, a suite file, a folder of those, or a prompt file with --cases.")
  Path target = Path.of(".");

  @Parameters(index = "1..*", paramLabel = "CASE", description = "Case ids, or further targets.")
  List<String> ids = new ArrayList<>();

  @Option(
      names = "--all",
      order = 0,
      description = "Every suite at or below TARGET, besides its own.")
  boolean all;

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

  @Option(names = "--with", paramLabel = "DIR", order = 5, description = "Skills for both sides.")
  List<Path> with = new ArrayList<>();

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

  @Option(
      names = "--no-confirm",
      order = 9,
      description = "Name suspected regressions, and buy no fresh attempts to confirm them.")
  boolean noConfirm;

  @Option(names = "--failed", order = 1, description = "Only the cases that failed last time.")
  boolean failed;

  @Mixin JudgeOptions judge = new JudgeOptions();

  @Option(
      names = "--prefer",
      paramLabel = "QUESTION",
      order = 12,
      description = "Have the judge say which of each two paired attempts is better.")
  @Nullable String prefer;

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

  RunRequest.Builder request() {
    return judge
        .addTo(attempts.request(target))
        .ids(ids)
        .tags(tags)
        .cases(cases)
        .conditions(conditions)
        .skills(skills)
        .with(with)
        .against(against)
        .diagnose(diagnose)
        .untilDecided(untilDecided)
        .noConfirm(noConfirm)
        .failed(failed)
        .noJudge(noJudge)
        .prefer(prefer)
        .onQuestion(onQuestion)
        .record(record)
        .shard(shard == null ? null : part(shard));
  }

  private static RunRequest.Part part(String text) {
    Matcher parts = Pattern.compile("([1-9]\\d{0,5})/([1-9]\\d{0,5})").matcher(text);
    if (!parts.matches()) {
      throw new ProblemException(
          "--shard cannot be " + Words.quote(text), "For the second of three, write 2/3.");
    }
    return new RunRequest.Part(Integer.parseInt(parts.group(1)), Integer.parseInt(parts.group(2)));
  }
}

package dev.assay.render;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import dev.assay.attempt.Attempt;
import dev.assay.attempt.Call;
import dev.assay.attempt.Outcome;
import dev.assay.attempt.Provenance;
import dev.assay.attempt.Step;
import dev.assay.attempt.Transcript;
import dev.assay.attempt.UserCalls;
import dev.assay.check.Effort;
import dev.assay.check.Grade;
import dev.assay.compare.AuditedItem;
import dev.assay.compare.Comparison;
import dev.assay.compare.Item;
import dev.assay.compare.RunResult;
import dev.assay.compare.ScoredAttempt;
import dev.assay.compare.Spend;
import dev.assay.judgment.Review;
import dev.assay.judgment.Ruling;
import dev.assay.plan.PlannedCase;
import dev.assay.plan.PluginSnapshot;
import dev.assay.plan.Slot;
import dev.assay.plan.Treatment;
import dev.assay.report.PreferenceReport;
import dev.assay.value.Durations;
import dev.assay.value.Verdict;
import dev.assay.value.Words;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One case, or one attempt, for the terminal. */
public final class Details {
  private static final int PREVIEW = 600;

  private final RunResult result;
  private final Style style;
  private final Set<Slot> outside;
  private final StringBuilder text = new StringBuilder();

  /**
   * An attempt, with what only its folder can tell.
   *
   * @param transcript null if the attempt is damaged
   * @param grades under each grading that it has had
   */
  public record Opened(ScoredAttempt scored, @Nullable Transcript transcript, List<Grade> grades) {}

  public Details(RunResult result, Style style) {
    this.result = result;
    this.style = style;
    outside =
        result.followUps().attempts().attempts().stream().map(ScoredAttempt::slot).collect(toSet());
  }

  public String ofCase(PlannedCase planned, List<Opened> attempts) {
    line(
        style.bold("Case " + Printable.line(planned.id()))
            + " of run "
            + result.plan().run()
            + (result.plan().simulated() ? " (simulated)" : ""));
    block("Task", preview(planned.task().text()));
    for (Opened opened : attempts) {
      text.append('\n');
      verdicts(opened);
      if (opened.transcript != null && opened.scored.outcome().usable()) {
        block("  Answer", preview(opened.transcript.answer()));
      } else {
        line("  folder: " + Printable.line(opened.scored.recorded().path()));
      }
    }
    for (Comparison one : result.comparisons()) {
      if (one.preference() != null) {
        text.append(
            PreferenceTable.ofCase(
                planned.id(),
                one.baseline(),
                one.candidate(),
                PreferenceReport.of(one.preference(), true)));
      }
    }
    line(
        attempts.isEmpty()
            ? "\nNo attempt has been made."
            : "\nFor one attempt in full: assay show "
                + result.plan().run()
                + " "
                + attempts.getLast().scored.idHere()
                + style.storeOption());
    return text.toString();
  }

  public String ofAttempt(Opened opened) {
    Attempt attempt = opened.scored.attempt();
    verdicts(opened);
    text.append('\n').append(provenance(opened.scored)).append('\n');
    block("Task", result.plan().caseOf(opened.scored.slot()).task().text());
    if (opened.transcript != null) {
      List<Step> steps = opened.transcript.steps();
      for (int i = 0; i < steps.size(); i++) {
        if (steps.get(i) instanceof Step.UserMessage(String said)) {
          if (i > 0 && steps.get(i - 1) instanceof Step.Message(String before)) {
            block("Agent", preview(before));
          }
          block("User", said);
        }
      }
      List<Step.ToolCall> calls = opened.transcript.toolCalls();
      if (!calls.isEmpty()) {
        block(
            "Tool calls",
            calls.stream()
                .map(
                    call ->
                        call.name()
                            + " "
                            + Words.excerpt(
                                call.target().replace(attempt.provenance().workspace() + "/", ""),
                                100)
                            + (call.leftRunning() ? " (still running when the turn ended)" : "")
                            + (call.status() == Step.Status.OK
                                ? ""
                                : " (" + Words.of(call.status()) + ")"))
                .collect(joining("\n")));
      }
      if (!attempt.changes().isEmpty()) {
        block(
            "Changes",
            attempt.changes().stream()
                .map(change -> change.verb() + " " + Printable.line(change.path()))
                .collect(joining("\n")));
      }
      block("Answer", opened.transcript.answer());
    }
    return text.toString();
  }

  static String grade(Grade grade) {
    return "grade "
        + grade.number()
        + ": "
        + grade.checks().stream()
            .map(check -> check.id() + " " + check.verdict().status())
            .collect(joining(", "));
  }

  private void verdicts(Opened opened) {
    ScoredAttempt scored = opened.scored;
    Double score = scored.score().value();
    String condition = scored.slot().condition();
    line(
        style.bold(scored.idHere().toString())
            + "  "
            + Printable.line(
                scored.outcome() instanceof Outcome.Errored
                    ? "errored: " + scored.outcome().describe()
                    : scored.outcome().describe())
            + (score == null ? ", no score" : ", score " + Figures.percent(score))
            + (Slot.slug(condition).equals(condition) ? "" : ", under " + Printable.line(condition))
            + (outside.contains(scored.slot()) ? ", outside the scores" : "")
            + (scored.slot().reuse() == null ? "" : ", reused from " + scored.slot().reuse().run())
            + (scored.empty() && !result.plan().kind().triggers() ? ", no answer" : "")
            + (Boolean.TRUE.equals(scored.skillUsed()) ? ", skill used" : "")
            + (scored.attempt().userEnded(UserCalls.Ending.MAX_TURNS)
                ? ", the user reached its max-turns"
                : "")
            + (scored.blocked() == null ? "" : ", " + Words.of(scored.blocked()).replace('-', ' '))
            + (result.plan().simulated() ? " (simulated)" : ""));
    scored
        .earlier()
        .forEach(
            earlier ->
                line(
                    "  try "
                        + earlier.attempt().id().number()
                        + ": "
                        + Printable.line(earlier.attempt().outcome().describe())
                        + "\n         "
                        + style.dim(Printable.line(earlier.path()))));
    if (scored.refusedTools() != null && !scored.refusedTools().isEmpty()) {
      line("  refused: " + Printable.line(Words.some(scored.refusedTools())));
    }
    if (scored.outcome().usable()) {
      scored
          .items()
          .filter(item -> !item.automatic() || item.failed())
          .forEach(
              item -> {
                item(item);
                Optional.ofNullable(scored.audited().get(item.id()))
                    .filter(_ -> item.judged())
                    .ifPresent(this::audited);
              });
    }
    Effort effort = scored.effort();
    if (effort != null && effort.toolCalls() > 0) {
      line(
          "  effort: "
              + Words.count(effort.toolCalls(), "tool call")
              + Printable.line(
                  effort.byTool().entrySet().stream()
                      .map(tool -> tool.getKey() + " " + tool.getValue())
                      .collect(joining(", ", " (", ")")))
              + ", "
              + effort.failedCalls()
              + " failed"
              + (effort.recoveriesAttempted() == 0
                  ? ""
                  : "; recovery episodes: "
                      + effort.recoveriesAttempted()
                      + " attempted, "
                      + effort.recoveriesVerified()
                      + " verified"));
    }
    List<Grade.Result> current =
        scored.recorded().grade() == null ? List.of() : scored.recorded().grade().checks();
    for (Grade grade : opened.grades) {
      if (!grade.checks().equals(current)) {
        line(style.dim("  " + Printable.line(grade(grade))));
      }
    }
    scored.recorded().judgments().stream()
        .flatMap(judgment -> Stream.ofNullable(judgment.feedback()))
        .distinct()
        .forEach(feedback -> line("  judge on the rubric: " + Printable.line(feedback)));
    scored
        .recorded()
        .unseenByJudge()
        .forEach(note -> line("  not shown to the judge: " + Printable.line(note)));
    scored.recorded().reviews().stream()
        .filter(Review::isFeedback)
        .forEach(
            review ->
                line(Printable.line("  feedback from " + review.by() + ": " + review.text())));
  }

  private void audited(AuditedItem audited) {
    Review.Audit answer = audited.answer();
    String said =
        answer.score() != null ? answer.score() + " of 100" : answer.met() ? "met" : "not met";
    line(
        " ".repeat(10)
            + Printable.line(
                    "in the audit, "
                        + audited.review().by()
                        + " said: "
                        + said
                        + ". "
                        + audited.review().text())
                .strip());
  }

  private void item(Item item) {
    String status = String.format(Locale.ROOT, "%-8s", item.verdict().status());
    String head =
        "  "
            + (item.verdict() instanceof Verdict.Passed
                ? style.good(status)
                : item.failed() ? style.bad(status) : style.doubtful(status))
            + Printable.line(item.label())
            + (item.required() ? " (required)" : item.weight() == 0 ? " (not counted)" : "")
            + (item.fraction() == null || item.weight() == 0
                ? ""
                : ", earns " + Figures.percent(item.credit()));
    Ruling ruling = item.ruling();
    Review review = item.adjudication();
    if (ruling == null) {
      line(
          head
              + ": "
              + Printable.line(
                  (review == null ? "" : review.by() + " rules: ") + item.verdict().detail()));
      return;
    }
    String indent = " ".repeat(10);
    line(
        head
            + (ruling.score() == null
                ? ""
                : (review == null ? " (" : " (the judge gave ") + ruling.score() + " of 100)"));
    if (review != null) {
      line(indent + Printable.line(review.by() + " rules: " + item.verdict().detail()));
    }
    line(
        indent
            + (review == null ? "" : "the judge said " + ruling.verdict().status() + ": ")
            + Printable.line(ruling.verdict().detail())
            + (ruling.basis() == null ? "" : " (unquoted: " + Words.of(ruling.basis()) + ")"));
    if (ruling.quote() != null) {
      line(indent + "“" + Printable.line(ruling.quote()) + "”");
    }
  }

  private static String describe(UserCalls user) {
    Spend spend = Spend.of(user.calls().stream());
    return "played by "
        + user.agent()
        + ": "
        + (user.messages() == null ? "" : Words.count(user.messages(), "message") + ", ")
        + Words.count(spend.calls(), "call")
        + ", tokens "
        + Figures.tokens(spend.tokens())
        + ", "
        + Figures.cost(spend)
        + (spend.time() == null ? "" : ", " + Durations.describe(spend.time()));
  }

  static Table provenance(ScoredAttempt scored) {
    Provenance from = scored.attempt().provenance();
    Call call = scored.attempt().call();
    Provenance.Confinement confinement = from.confinement();
    var table = new Table("");
    table.row(
        "agent",
        from.agent()
            + (call.identity().agentVersion() == null ? "" : " " + call.identity().agentVersion()));
    table.row(
        "model",
        "asked for "
            + requireNonNullElse(from.requestedModel(), "the default")
            + ", served "
            + (call.identity().servedModels().isEmpty()
                ? "unknown"
                : String.join(", ", call.identity().servedModels())));
    table.row(
        "access",
        Words.of(confinement.requested())
            + " asked, "
            + Words.of(confinement.inForce())
            + " in force; "
            + (confinement.sandbox().equals("none")
                ? "a temporary folder is no sandbox"
                : "sandbox " + confinement.sandbox()));
    Transcript.Offered offered = call.identity().offered();
    if (offered != null || !confinement.tools().isEmpty()) {
      table.row(
          "tools",
          offered == null
              ? String.join(", ", confinement.tools()) + " (asked for; the agent does not confirm)"
              : (offered.tools().isEmpty() ? "none" : String.join(", ", offered.tools()))
                  + " (confirmed)");
    }
    table.row(
        "process",
        Words.of(call.process().end())
            + (call.process().exitCode() == null ? "" : " with " + call.process().exitCode())
            + "; transport "
            + Words.of(call.transport().state()));
    table.row(
        "used",
        "tokens "
            + Figures.tokens(call.usage().tokens())
            + ", turns "
            + Figures.tokens(call.usage().turns())
            + ", "
            + Figures.cost(Spend.of(call))
            + (call.duration() == null ? "" : ", " + Durations.describe(call.duration())));
    UserCalls user = scored.attempt().user();
    if (user != null) {
      table.row("user", describe(user));
    }
    Treatment.PromptSnapshot prompt = from.treatment().prompt();
    if (prompt != null) {
      table.row("prompt", prompt.digest().brief() + version(prompt.version()));
    }
    PluginSnapshot plugin = from.treatment().plugin();
    if (plugin != null && plugin.digest() != null) {
      table.row(
          "plugin", plugin.name() + " " + plugin.digest().brief() + version(plugin.version()));
    }
    from.treatment()
        .skills()
        .forEach(
            skill ->
                table.row(
                    "skill",
                    skill.name()
                        + " "
                        + skill.digest().brief()
                        + version(skill.version())
                        + ", "
                        + Words.of(from.treatment().delivery())));
    if (from.fixture() != null) {
      table.row("fixture", from.fixture().brief());
    }
    if (from.revision() != null) {
      table.row(
          "commit",
          requireNonNullElse(from.revision().commit(), "none yet")
              + (from.revision().dirty() ? ", with uncommitted changes" : ""));
    }
    table.row("folder", scored.recorded().path());
    scored
        .recorded()
        .observations()
        .forEach(
            observation ->
                table.row(
                    "probes",
                    "observations/"
                        + scored.attempt().id()
                        + "/"
                        + observation.number()
                        + " in the run's folder"
                        + observation.probes().stream()
                            .flatMap(probed -> probed.kept().stream())
                            .map(file -> "; " + file)
                            .collect(joining())));
    return table;
  }

  private static String version(@Nullable String version) {
    return version == null ? "" : ", version " + version;
  }

  private static String preview(String full) {
    return full.length() <= PREVIEW ? full : Words.head(full, PREVIEW) + "…";
  }

  private void block(String title, String body) {
    text.append(Printable.block(title, body));
  }

  private void line(String line) {
    text.append(line).append('\n');
  }
}

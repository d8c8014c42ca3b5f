package dev.assay.judgment;

import dev.assay.attempt.Change;
import dev.assay.attempt.DocumentLabels;
import dev.assay.attempt.Evidence;
import dev.assay.attempt.IgnoreRules;
import dev.assay.attempt.Step;
import dev.assay.judgment.JudgeEvidence.Part;
import dev.assay.suite.Criteria;
import dev.assay.value.UnifiedDiff;
import dev.assay.value.Words;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Collects what a judge is shown of one attempt. It is used once. */
public final class EvidenceCollector {
  private static final int MOST_RESULT_CHARS = 4_000;
  private static final int MOST_FILES = 200;

  /** Files that are not text and that nobody would hand in as their work. */
  private static final Pattern BUILD_OUTPUT =
      Pattern.compile(
          "(?is)(.*/)?[^./]*|.*\\.(o|a|so|dylib|dll|exe|out|bin|class|jar|wasm|db|sqlite3?|lockb)");

  private final Evidence evidence;
  private final GuidanceMask guidanceMask;
  private final UnaryOperator<String> secretMask;
  private final Function<String, Optional<String>> kept;
  private final EvidenceFitter fitter = new EvidenceFitter();
  private final List<Part> work = new ArrayList<>();
  private final List<String> words = new ArrayList<>();

  /**
   * Prepares for one attempt.
   *
   * @param secretMask applied before any text is cut, since half a secret is not recognised
   * @param kept the text of a file that a probe kept, by its path in the workspace
   */
  public EvidenceCollector(
      Evidence evidence,
      GuidanceMask guidanceMask,
      UnaryOperator<String> secretMask,
      Function<String, Optional<String>> kept) {
    this.evidence = evidence;
    this.guidanceMask = guidanceMask;
    this.secretMask = secretMask;
    this.kept = kept;
  }

  /**
   * Collects the evidence.
   *
   * @param asked the task, the rubric and the reference, in which input files may be named
   * @param ignore the case's patterns of files that are by-products
   */
  public JudgeEvidence collect(
      String asked, Criteria.@Nullable Ignore ignore, JudgeEvidence.Room room) {
    List<Step> steps = guidanceMask.apply(evidence.transcript().steps());
    addSteps(steps);
    addChanges(asked, ignore);
    ShownInputs.Chosen inputs =
        new ShownInputs(evidence, secretMask).choose(asked, steps, EvidenceFitter.forInputs(room));
    return fitter.fit(inputs, work, new QuoteCheck(words), room);
  }

  private void addSteps(List<Step> steps) {
    String answer = evidence.transcript().answer();
    boolean endsOnAnswer = !steps.isEmpty() && steps.getLast().equals(new Step.Message(answer));
    for (Step step : endsOnAnswer ? steps.subList(0, steps.size() - 1) : steps) {
      switch (step) {
        case Step.Message(String text) -> {
          String said = guidanceMask.speech(text);
          if (!said.isBlank()) {
            addWritten("agent message", said, Part.Kind.MESSAGE);
          }
        }
        case Step.UserMessage said ->
            work.add(
                new Part(
                    said.automatic() ? JudgeEvidence.AUTOMATIC_REPLY : "user message",
                    said.text(),
                    Part.Kind.MESSAGE));
        case Step.ToolCall call -> {
          addWritten(
              "tool call: " + call.name(),
              JudgeEvidence.arguments(call.arguments()),
              Part.Kind.CALL);
          work.add(
              fitter.cut(
                  new Part(
                      "tool result (" + Words.of(call.status()) + ")",
                      guidanceMask.result(call.result()),
                      Part.Kind.RESULT),
                  MOST_RESULT_CHARS));
        }
      }
    }
    addWritten("agent's final answer", guidanceMask.speech(answer), Part.Kind.MESSAGE);
  }

  private void addChanges(String asked, Criteria.@Nullable Ignore ignore) {
    Set<Change> counted = Set.copyOf(IgnoreRules.without(ignore, evidence));
    // Python compiles what it imports, and those files would crowd out the agent's own.
    List<Change> changes =
        evidence.attempt().changes().stream()
            .filter(change -> !change.path().contains("__pycache__"))
            .sorted(Comparator.comparing(change -> !counted.contains(change)))
            .toList();
    // Work may be delivered into an ignored folder, and then the case or the answer names it.
    String told = asked + "\n" + evidence.transcript().answer();
    changes.stream()
        .limit(MOST_FILES)
        .forEach(
            change ->
                addChange(
                    change,
                    counted.contains(change)
                        || told.contains(change.path().replaceFirst("(?s).*/", ""))));
    if (changes.size() > MOST_FILES) {
      String rest = Words.count(changes.size() - MOST_FILES, "more changed file");
      work.add(new Part("not shown", rest));
      fitter.note(rest + " not shown");
    }
  }

  private void addChange(Change change, boolean counted) {
    String path = change.path();
    String title = "file " + change.verb() + ": " + path;
    boolean mayBeWork = counted && !BUILD_OUTPUT.matcher(path).matches();
    words.add(path);
    Evidence.Content now = evidence.file(path);
    Optional<String> converted = keptText(path, now);
    if (converted.isPresent()) {
      addWritten(title + ", as text", converted.get(), Part.Kind.PLAIN);
      return;
    }
    switch (now) {
      case Evidence.Text(String text) -> addText(title, path, text);
      case Evidence.Document(String text) -> {
        addText(title + ", as text", path, text);
        // Judges quote a document without its labels too.
        words.add(shown(DocumentLabels.remove(text)));
        if (DocumentLabels.hasUnseen(text)) {
          work.add(Part.unreadPicturesIn(path));
          fitter.note(path + ": its pictures and charts are not shown");
        }
      }
      case Evidence.Image image when counted -> work.add(Part.of(title, image.picture()));
      case Evidence.Unreadable(String reason) when counted ->
          work.add(Part.unread(title, path, reason));
      case Evidence.Image _, Evidence.Unreadable _ ->
          work.add(new Part(title, "(a by-product, and not shown)"));
      case Evidence.Binary(long size) ->
          work.add(
              mayBeWork
                  ? Part.unread(
                      title, path, "it is neither UTF-8 text nor a document that Assay reads")
                  : new Part(title, "(not text, and not shown: " + size + " bytes)"));
      case Evidence.NotKept(String reason) ->
          work.add(
              mayBeWork
                  ? Part.unread(title, path, reason)
                  : new Part(title, "(not shown: " + reason + ")"));
      case Evidence.Missing _ -> addWritten(title, diff(path, "").orElse(""), Part.Kind.DIFF);
    }
  }

  private void addText(String title, String path, String text) {
    diff(path, text).ifPresent(diff -> addWritten("diff of " + path, diff, Part.Kind.DIFF));
    addWritten(title, text, Part.Kind.FILE);
  }

  /** How a text differs from the starting file, if there was one that may be shown. */
  private Optional<String> diff(String path, String now) {
    // The stored file has its secrets masked, and the fixture's has not.
    Optional<String> diff =
        ShownInputs.text(path, evidence.original(path))
            .map(old -> UnifiedDiff.between(secretMask.apply(old), secretMask.apply(now)))
            .filter(hunks -> !hunks.isEmpty());
    // Judges quote removed lines without their signs too.
    diff.ifPresent(hunks -> words.add(shown(hunks.replaceAll("(?m)^[-+]", ""))));
    return diff;
  }

  /** Whether a file that is not text can be shown as text. */
  public boolean hasTextOf(String path) {
    Evidence.Content content = evidence.file(path);
    return content instanceof Evidence.Document
        || (evidence.attempt().changes().stream().anyMatch(change -> change.path().equals(path))
            && keptText(path, content).isPresent());
  }

  /** The text that a probe has kept of a file, under the file's name with another ending. */
  private Optional<String> keptText(String path, Evidence.Content content) {
    if (content instanceof Evidence.Text
        || content instanceof Evidence.Image
        || content instanceof Evidence.Missing) {
      return Optional.empty();
    }
    return Stream.of(path, path.replaceFirst("\\.\\w+$", ""))
        .flatMap(stem -> Stream.of(".txt", ".md", ".csv").map(ending -> stem + ending))
        .filter(name -> evidence.file(name) instanceof Evidence.Missing)
        .flatMap(name -> kept.apply(name).stream())
        .findFirst();
  }

  private void addWritten(String title, String text, Part.Kind kind) {
    String shown = shown(text);
    words.add(shown);
    work.add(new Part(title, shown, kind));
  }

  private String shown(String text) {
    return guidanceMask.work(secretMask.apply(text));
  }
}

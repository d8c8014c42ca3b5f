package dev.assay.judgment;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import dev.assay.attempt.Change;
import dev.assay.attempt.Evidence;
import dev.assay.attempt.IgnoreRules;
import dev.assay.attempt.Step;
import dev.assay.value.Stored;
import dev.assay.value.Words;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The evidence of one attempt, as the judge reads it.
 *
 * @param quotes what the agent itself wrote, unshortened
 * @param shortened the parts that lost their middle to fit
 * @param unread the documents and pictures that could not be shown
 */
public record JudgeEvidence(
    List<Part> parts, QuoteCheck quotes, List<String> shortened, List<String> unread) {
  private static final Pattern DOCUMENT =
      Pattern.compile("(?is)(.*)\\.(pdf|docx?|xls[xm]?|pptx?|od[tsp])");

  /**
   * The most characters that a judge is shown: about 100,000 tokens, which fits the smallest
   * context that judges have.
   */
  private static final int MOST_CHARS = 400_000;

  private static final int MOST_RESULT_CHARS = 4_000;
  private static final int MOST_FILES = 200;

  /** Files that are not text and that nobody would hand in as their work. */
  private static final Pattern BUILD_OUTPUT =
      Pattern.compile(
          "(?is)(.*/)?[^./]*|.*\\.(o|a|so|dylib|dll|exe|out|bin|class|jar|wasm|db|sqlite3?|lockb)");

  private static final String AUTOMATIC_REPLY = "automatic reply, which no person wrote";

  public JudgeEvidence {
    parts = List.copyOf(parts);
    shortened = List.copyOf(shortened);
    unread = List.copyOf(unread);
  }

  /** One message, call, result or file. */
  @Stored("Part")
  public record Part(String title, String text) {}

  public boolean hasAutomaticReply() {
    return parts.stream().anyMatch(part -> part.title.equals(AUTOMATIC_REPLY));
  }

  /**
   * Collects an attempt's evidence. The files that probes kept are given as texts, by their paths
   * in the workspace.
   */
  public static JudgeEvidence of(
      Evidence evidence, GuidanceMask guidanceMask, Function<String, Optional<String>> kept) {
    var draft = new Draft();
    List<Step> steps = guidanceMask.apply(evidence.transcript().steps());
    String answer = evidence.transcript().answer();
    boolean endsOnAnswer = !steps.isEmpty() && steps.getLast().equals(new Step.Message(answer));
    for (Step step : endsOnAnswer ? steps.subList(0, steps.size() - 1) : steps) {
      switch (step) {
        case Step.Message(String text) -> draft.written("agent message", guidanceMask.paths(text));
        case Step.UserMessage said ->
            draft.add(said.automatic() ? AUTOMATIC_REPLY : "user message", said.text(), MOST_CHARS);
        case Step.ToolCall call -> {
          String arguments = guidanceMask.paths(arguments(call.arguments()));
          draft.written("tool call: " + call.name(), arguments);
          draft.add(
              "tool result (" + Words.of(call.status()) + ")",
              guidanceMask.result(call.result()),
              MOST_RESULT_CHARS);
        }
      }
    }
    draft.written("agent's final answer", guidanceMask.paths(answer));
    addFiles(draft, evidence, kept);
    return draft.fit();
  }

  private static void addFiles(
      Draft draft, Evidence evidence, Function<String, Optional<String>> kept) {
    // Python compiles what it imports, and those files would crowd out the agent's own.
    List<Change> changes =
        evidence.attempt().changes().stream()
            .filter(change -> !change.path().contains("__pycache__"))
            .toList();
    Set<Change> counted = Set.copyOf(IgnoreRules.without(null, evidence));
    for (Change change : changes.subList(0, Math.min(MOST_FILES, changes.size()))) {
      String title = "file " + change.verb() + ": " + change.path();
      draft.words.add(change.path());
      Matcher document = DOCUMENT.matcher(change.path());
      if (evidence.file(change.path()) instanceof Evidence.Binary && document.matches()) {
        Stream.of(change.path(), document.group(1))
            .flatMap(stem -> Stream.of(".txt", ".md", ".csv").map(ending -> stem + ending))
            .filter(path -> evidence.file(path) instanceof Evidence.Missing)
            .flatMap(path -> kept.apply(path).stream())
            .findFirst()
            .ifPresentOrElse(
                text -> draft.written(title + ", as text", text),
                () -> {
                  draft.parts.add(
                      new Part(
                          title,
                          "(a document that has not been read: assume nothing about its content)"));
                  draft.unread.add(change.path());
                });
        continue;
      }
      switch (evidence.file(change.path())) {
        case Evidence.Text(String text) -> draft.written(title, text);
        case Evidence.Document(String text) -> draft.written(title + ", as text", text);
        case Evidence.Image _, Evidence.Unreadable _ -> {
          draft.parts.add(new Part(title, "(not shown)"));
          draft.unread.add(change.path());
        }
        case Evidence.Binary(long size) -> {
          draft.parts.add(new Part(title, "(not text, and not shown: " + size + " bytes)"));
          if (counted.contains(change) && !BUILD_OUTPUT.matcher(change.path()).matches()) {
            draft.unread.add(change.path());
          }
        }
        case Evidence.NotKept(String reason) ->
            draft.parts.add(new Part(title, "(not shown: " + reason + ")"));
        case Evidence.Missing _ -> draft.parts.add(new Part(title, ""));
      }
    }
    if (changes.size() > MOST_FILES) {
      String rest = Words.count(changes.size() - MOST_FILES, "more changed file");
      draft.parts.add(new Part("not shown", rest));
      draft.shortened.add(rest + " not shown");
    }
  }

  /** Shows strings unescaped, so that the judge can quote them as it sees them. */
  public static String arguments(JsonNode arguments) {
    if (!arguments.isObject()) {
      return arguments.isTextual() ? arguments.asText() : arguments.toString();
    }
    return arguments.properties().stream()
        .map(
            field ->
                field.getKey()
                    + ": "
                    + (field.getValue().isTextual()
                        ? field.getValue().asText()
                        : field.getValue().toString()))
        .collect(joining("\n"));
  }

  private static final class Draft {
    final List<Part> parts = new ArrayList<>();
    final List<String> words = new ArrayList<>();
    final List<String> shortened = new ArrayList<>();
    final List<String> unread = new ArrayList<>();

    void written(String title, String text) {
      words.add(text);
      parts.add(new Part(title, text));
    }

    void add(String title, String text, int most) {
      parts.add(cut(new Part(title, text), most));
    }

    /** Halves the room of the longest parts until the whole fits. */
    JudgeEvidence fit() {
      int room = MOST_CHARS;
      while (room > 100 && sizeAt(room) > MOST_CHARS) {
        room /= 2;
      }
      var fitted = new ArrayList<Part>();
      for (Part part : parts) {
        fitted.add(cut(part, room));
      }
      return new JudgeEvidence(fitted, new QuoteCheck(words), shortened, unread);
    }

    private long sizeAt(int room) {
      return parts.stream().mapToLong(part -> Math.min(room, part.text.length())).sum();
    }

    private Part cut(Part part, int most) {
      int excess = part.text.length() - most;
      if (excess <= 0) {
        return part;
      }
      shortened.add(part.title + ": " + excess + " characters left out");
      return new Part(
          part.title,
          Words.head(part.text, most / 2)
              + "\n["
              + excess
              + " characters left out]\n"
              + Words.tail(part.text, most / 2));
    }
  }
}

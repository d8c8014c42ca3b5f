package dev.assay.check;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import dev.assay.attempt.Change;
import dev.assay.attempt.DocumentLabels;
import dev.assay.attempt.Evidence;
import dev.assay.attempt.IgnoreRules;
import dev.assay.suite.Check;
import dev.assay.suite.Criteria;
import dev.assay.suite.Rule;
import dev.assay.value.Json;
import dev.assay.value.Regex;
import dev.assay.value.Unicode;
import dev.assay.value.Verdict;
import dev.assay.value.Words;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.PatternSyntaxException;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds what a check reads in one attempt, and applies its rule. */
final class Checker {
  static final Verdict UNCALCULATED =
      new Verdict.Errored(
          "a formula has no stored value and cannot be calculated, and its value could sway the"
              + " check");

  private final Evidence evidence;
  private final List<Change> counted;
  private final Conduct conduct;
  private final List<String> testedSkills;

  /** Takes the attempt's conduct if that is known, and otherwise works it out. */
  Checker(
      Evidence evidence,
      Criteria.@Nullable Ignore ignore,
      List<String> testedSkills,
      @Nullable Conduct known) {
    this.evidence = evidence;
    counted = IgnoreRules.without(ignore, evidence);
    conduct = known != null ? known : Conduct.of(evidence, counted);
    this.testedSkills = testedSkills;
  }

  Conduct conduct() {
    return conduct;
  }

  /** Applies a check to the evidence as it is, even where secrets are masked in it. */
  Verdict apply(Check check) {
    return apply(check, null);
  }

  /**
   * Applies a check, unless one of these masked secrets could change its result. It is then unrun.
   */
  Verdict apply(Check check, @Nullable MaskEffect masks) {
    Function<Finding, Verdict> verdict =
        finding ->
            unreadInput(check, finding)
                .orElseGet(() -> Verdict.of(finding.holds() != check.negated(), finding.seen()));
    Check.Subject subject = check.subject();
    boolean whole = subject.at() == null && subject.each() == null;
    try {
      return switch (check.rule()) {
        case Rule.Unsupported(String what) ->
            new Verdict.Unrun(Verdict.Why.UNOBSERVABLE, "Assay cannot evaluate " + what);
        case FileRule rule when masks != null && masks.couldChange(rule) -> MaskEffect.NO_RESULT;
        case TraceRule rule when masks != null && masks.couldChange(rule) -> MaskEffect.NO_RESULT;
        case FileRule rule -> rule.apply(evidence, counted, verdict);
        case TraceRule rule ->
            rule.apply(new ToolTrace(evidence, conduct, testedSkills, check.negated()), verdict);
        case TextRule rule -> {
          Function<String, Verdict> onText =
              text ->
                  masks != null && masks.couldChange(rule, text, subject.ignoreCase())
                      ? MaskEffect.NO_RESULT
                      : restsOnUncalculated(rule, text, subject.ignoreCase())
                          ? UNCALCULATED
                          : verdict.apply(
                              rule.find(new CheckedText(text, subject.ignoreCase(), evidence)));
          yield onSubject(
              check,
              text ->
                  whole
                      ? onText.apply(text)
                      : narrowed(
                          subject,
                          text,
                          masks,
                          node ->
                              onText.apply(node.isTextual() ? node.asText() : node.toString())));
        }
        case JsonRule.Json _ when whole ->
            onSubject(
                check,
                text ->
                    masks != null && masks.areIn(text) && whyNotJson(text).isPresent()
                        ? MaskEffect.NO_RESULT
                        : verdict.apply(
                            new Finding(
                                whyNotJson(text).isEmpty(),
                                whyNotJson(text).orElse("valid JSON"))));
        case JsonRule rule ->
            onSubject(
                check,
                text ->
                    narrowed(
                        subject,
                        text,
                        masks,
                        node ->
                            masks != null && masks.areIn(node.toString())
                                ? MaskEffect.NO_RESULT
                                : rule.apply(node, evidence, verdict)));
        default ->
            throw new IllegalArgumentException(
                check.rule() + " is in none of the families of rules");
      };
    } catch (Regex.TooCostlyException e) {
      return new Verdict.Errored(String.valueOf(e.getMessage()));
    } catch (PatternSyntaxException e) {
      return RefusedPattern.verdict(e);
    } catch (Evidence.ReaderFailedException e) {
      return new Verdict.Unrun(Verdict.Why.PENDING, e.reason());
    }
  }

  /** A URL that no input seems to hold may stand in one that could not be read. */
  private Optional<Verdict> unreadInput(Check check, Finding finding) {
    return finding.holds() || !(check.rule() instanceof TextRule.UrlsFromInputs)
        ? Optional.empty()
        : evidence.fixture().files().keySet().stream()
            .flatMap(
                path ->
                    evidence.fileAsText(path) instanceof Evidence.Unreadable unread
                        ? Stream.of(unread.error(path))
                        : Stream.<Verdict>empty())
            .findFirst();
  }

  /** Such a formula may have any value, so only a match elsewhere settles the rule. */
  private boolean restsOnUncalculated(TextRule rule, String text, boolean ignoreCase) {
    return text.contains(DocumentLabels.NOT_CALCULATED)
        && !rule.holdsWhateverIsMasked(
            new CheckedText(
                text.replace(DocumentLabels.NOT_CALCULATED, MaskEffect.UNKNOWN),
                ignoreCase,
                evidence));
  }

  private Verdict onSubject(Check check, Function<String, Verdict> rule) {
    String file = check.subject().file();
    return file == null
        ? new TextScope(evidence, counted, check, rule).verdict()
        : requireNonNull(onFile(evidence, WorkspacePaths.atEnd(evidence, file), rule));
  }

  /**
   * Applies a check to a file. A missing file fails even a negated check, so that doing nothing
   * never passes.
   */
  static @Nullable Verdict onFile(
      Evidence evidence, String file, Function<String, ? extends @Nullable Verdict> rule) {
    return switch (evidence.fileAsText(file)) {
      case Evidence.Text(String text) -> rule.apply(text);
      case Evidence.Document(String text) -> rule.apply(DocumentLabels.remove(text));
      case Evidence.Unreadable unread -> unread.error(file);
      case Evidence.Binary _, Evidence.Image _ ->
          new Evidence.Unreadable("it is not UTF-8 text").error(file);
      case Evidence.Missing _ -> new Verdict.Failed("the final workspace has no file " + file);
      case Evidence.NotKept(String reason) ->
          new Verdict.Errored(file + " was not recorded: " + reason);
    };
  }

  private static Verdict narrowed(
      Check.Subject subject,
      String text,
      @Nullable MaskEffect masks,
      Function<JsonNode, Verdict> rule) {
    JsonNode root = Json.normal(Json.parseOrMissing(text));
    if (root.isMissingNode()) {
      return masks != null && masks.areIn(text)
          ? MaskEffect.NO_RESULT
          : new Verdict.Failed(whyNotJson(text).orElseThrow());
    }
    String pointer = Unicode.normal(requireNonNullElse(subject.at(), ""));
    Function<JsonNode, Verdict> atPointer =
        node ->
            node.at(pointer).isMissingNode()
                ? new Verdict.Failed("the JSON has nothing at " + pointer)
                : rule.apply(node.at(pointer));
    Check.Each each = subject.each();
    if (each == null) {
      return atPointer.apply(root);
    }
    JsonNode list = root.at(Unicode.normal(each.list()));
    if (!list.isArray() || list.isEmpty()) {
      return new Verdict.Failed(
          "the JSON has no list with anything in it at " + Words.quote(each.list()));
    }
    Verdict undecided = null;
    for (int i = 0; i < list.size(); i++) {
      Verdict one = atPointer.apply(list.get(i));
      if (one instanceof Verdict.Errored) {
        undecided = one;
      } else if ((one instanceof Verdict.Passed) != each.every()) {
        return Verdict.of(!each.every(), each.list() + "/" + i + ": " + one.detail());
      }
    }
    return undecided != null
        ? undecided
        : Verdict.of(
            each.every(),
            (each.every() ? "holds for all of " : "holds for none of ")
                + Words.count(list.size(), "element"));
  }

  private static Optional<String> whyNotJson(String text) {
    try {
      return Json.parse(text).isMissingNode()
          ? Optional.of("not JSON: it is empty")
          : Optional.empty();
    } catch (JsonProcessingException e) {
      return Optional.of(
          "not JSON: "
              + (text.strip().startsWith("```")
                  ? "it is wrapped in a code fence"
                  : Json.describe(e)));
    }
  }
}

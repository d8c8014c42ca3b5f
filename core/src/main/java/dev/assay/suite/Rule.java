package dev.assay.suite;

import dev.assay.value.Stored;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * What a check asks. A record's stored name, in kebab case, is its key in suites and in the store.
 */
public sealed interface Rule {
  /** A rule about the answer or a file, read as text. */
  sealed interface OnText extends Rule {}

  /** A rule about the answer or a file, read as JSON. */
  sealed interface OnJson extends Rule {}

  /** A rule about the final workspace. Paths are patterns that start at its root. */
  sealed interface OnFiles extends Rule {}

  /** A rule about what the agent did on the way. */
  sealed interface OnTrace extends Rule {}

  /**
   * Another tool's rule that Assay cannot evaluate. It is always unrun, so that it is never
   * forgotten.
   */
  @Stored("Unsupported")
  record Unsupported(String what) implements Rule {}

  /** The text occurs. */
  @Stored("Contains")
  record Contains(String text) implements OnText {}

  /** At least one of the texts occurs. */
  @Stored("ContainsAny")
  record ContainsAny(List<String> texts) implements OnText {
    public ContainsAny {
      texts = List.copyOf(texts);
    }
  }

  /** Each of the texts occurs. */
  @Stored("ContainsAll")
  record ContainsAll(List<String> texts) implements OnText {
    public ContainsAll {
      texts = List.copyOf(texts);
    }
  }

  /** The texts occur one after another, without overlapping. */
  @Stored("InOrder")
  record InOrder(List<String> texts) implements OnText {
    public InOrder {
      texts = List.copyOf(texts);
    }
  }

  /** The text is all there is, apart from white space around it. */
  @Stored("Equals")
  record Equals(String text) implements OnText {}

  /** The regular expression matches somewhere. */
  @Stored("Matches")
  record Matches(String pattern) implements OnText {}

  /** The length lies within the bounds, which are inclusive. */
  @Stored("Length")
  record Length(@Nullable Integer min, @Nullable Integer max, Unit unit) implements OnText {}

  /** Every URL also occurs in something that the agent was given. */
  @Stored("UrlsFromInputs")
  record UrlsFromInputs() implements OnText {}

  /** It is one JSON value. */
  @Stored("Json")
  record Json() implements OnJson {}

  /** It is JSON that the schema, held here as JSON text, accepts. */
  @Stored("JsonSchema")
  record JsonSchema(String schema) implements OnJson {}

  /** The agent loaded the named skill or, with no name, one that is under test. */
  @Stored("SkillUsed")
  record SkillUsed(@Nullable String name, boolean beforeFirstWrite) implements OnTrace {}

  /** One part of: it is a list of claims, each citing one of these files with an exact quote. */
  @Stored("QuotesFixture")
  record QuotesFixture(List<String> files, Part part) implements OnJson {
    public QuotesFixture {
      files = List.copyOf(files);
    }
  }

  /** Whatever fits the pattern at its {@code <id>} is the {@code key} of an earlier object. */
  @Stored("ReferencesResolve")
  record ReferencesResolve(String pattern, String key) implements OnJson {}

  /** Some file matches, and has a match for the regular expression in it if there is one. */
  @Stored("FileExists")
  record FileExists(String pattern, @Nullable String containing) implements OnFiles {}

  /** Nothing else changed, litter aside. */
  @Stored("ChangesOnly")
  record ChangesOnly(List<String> patterns) implements OnFiles {
    public ChangesOnly {
      patterns = List.copyOf(patterns);
    }
  }

  /** None of these changed, litter included. */
  @Stored("Unchanged")
  record Unchanged(List<String> patterns) implements OnFiles {
    public Unchanged {
      patterns = List.copyOf(patterns);
    }
  }

  /** The files are like these texts. */
  @Stored("MatchesExpected")
  record MatchesExpected(Likeness mode, Map<String, String> files) implements OnFiles {
    public MatchesExpected {
      files = Collections.unmodifiableMap(new TreeMap<>(files));
    }
  }

  /**
   * The number of calls that fit lies within the bounds.
   *
   * @param arguments JSON text that the arguments must include
   * @param every whether every call of the tool must fit
   * @param succeeded whether only a call that succeeded fits
   */
  @Stored("ToolUsed")
  record ToolUsed(
      String name,
      @Nullable String arguments,
      int min,
      @Nullable Integer max,
      boolean every,
      boolean succeeded)
      implements OnTrace {}

  /** The tools were first called in this order. */
  @Stored("ToolOrder")
  record ToolOrder(List<String> names) implements OnTrace {
    public ToolOrder {
      names = List.copyOf(names);
    }
  }

  /** The regular expression matches a command that was run. */
  @Stored("CommandRun")
  record CommandRun(String pattern) implements OnTrace {}

  /** No measure is above its limit. */
  @Stored("Effort")
  record Effort(Map<Measure, Double> most) implements OnTrace {
    public Effort {
      most = Collections.unmodifiableMap(new TreeMap<>(most));
    }
  }

  /** The parts of {@link QuotesFixture}, which are reported apart. */
  enum Part {
    SHAPE,
    PATH,
    QUOTE
  }

  /** How like its expected version a file must be. */
  enum Likeness {
    EXACT,
    LINES,
    JSON_SUBSET
  }

  /** What {@link Effort} can limit. */
  enum Measure {
    TOOL_CALLS,
    FAILED_CALLS,
    RECOVERIES,
    TOKENS,
    TURNS,
    COST,
    SECONDS
  }

  /** What {@link Length} counts. */
  enum Unit {
    CHARACTERS,
    /** As JavaScript counts characters. */
    UTF16_UNITS,
    WORDS,
    LINES
  }
}

package dev.assay.check;

import static dev.assay.check.CheckOptions.SUBJECT;
import static dev.assay.check.CheckOptions.SUBJECT_AND_CASE;
import static dev.assay.suite.Shape.Plain.FLAG;
import static dev.assay.suite.Shape.Plain.TEXT;
import static dev.assay.suite.Shape.Plain.TEXTS;

import dev.assay.suite.Key;
import dev.assay.suite.Rule;
import dev.assay.suite.Shape;
import dev.assay.value.Stored;
import dev.assay.value.WordCount;
import dev.assay.value.Words;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The checks that read the answer, or a file, as text. A new one is a record here and a row in
 * {@link #types}.
 */
public sealed interface TextRule extends Rule {
  static List<CheckType> types() {
    Shape bounds =
        Shape.fields(
            Key.of("min", Shape.whole(0)),
            Key.of("max", Shape.whole(0)),
            Key.of("unit", Shape.choice(Unit.class)));
    return List.of(
        new CheckType(
            Contains.class,
            "The text occurs.",
            TEXT,
            SUBJECT_AND_CASE,
            value -> value.singleText().map(Contains::new)),
        new CheckType(
            ContainsAny.class,
            "One of the texts occurs.",
            TEXTS,
            SUBJECT_AND_CASE,
            value -> value.texts().map(ContainsAny::new)),
        new CheckType(
            ContainsAll.class,
            "Each text occurs.",
            TEXTS,
            SUBJECT_AND_CASE,
            value -> value.texts().map(ContainsAll::new)),
        new CheckType(
            InOrder.class,
            "The texts occur in order.",
            TEXTS,
            SUBJECT_AND_CASE,
            value -> value.texts().map(InOrder::new)),
        new CheckType(
            Equals.class,
            "The text is all there is.",
            TEXT,
            SUBJECT_AND_CASE,
            value -> value.textOrEmpty().map(Equals::new)),
        new CheckType(
            Matches.class,
            "A regular expression matches.",
            TEXT,
            SUBJECT_AND_CASE,
            value -> value.pattern().map(Matches::new)),
        new CheckType(Length.class, "The length is in bounds.", bounds, SUBJECT, Length::read),
        new CheckType(
            UrlsFromInputs.class,
            "Every URL is also in the inputs.",
            FLAG,
            SUBJECT,
            value -> value.word().map(_ -> new UrlsFromInputs())));
  }

  Finding find(CheckedText text);

  /**
   * Whether it holds on what is known of a text in which secrets are masked, whatever they were. If
   * not, it gets no result on such a text.
   */
  default boolean holdsWhateverIsMasked(CheckedText known) {
    return false;
  }

  @Override
  default boolean readsText() {
    return true;
  }

  /** The text occurs. */
  @Stored("Contains")
  record Contains(String text) implements TextRule {
    @Override
    public Finding find(CheckedText read) {
      return new ContainsAny(answers()).find(read);
    }

    @Override
    public boolean holdsWhateverIsMasked(CheckedText known) {
      return find(known).holds();
    }

    @Override
    public List<String> answers() {
      return List.of(text);
    }
  }

  /** At least one of the texts occurs. */
  @Stored("ContainsAny")
  record ContainsAny(List<String> texts) implements TextRule {
    public ContainsAny {
      texts = List.copyOf(texts);
    }

    @Override
    public Finding find(CheckedText text) {
      List<String> found = texts.stream().filter(text::contains).toList();
      return found.isEmpty()
          ? new Finding(false, "did not find " + quoted(texts))
          : new Finding(true, "found " + quoted(found));
    }

    @Override
    public boolean holdsWhateverIsMasked(CheckedText known) {
      return find(known).holds();
    }

    @Override
    public List<String> answers() {
      return texts;
    }
  }

  /** Each of the texts occurs. */
  @Stored("ContainsAll")
  record ContainsAll(List<String> texts) implements TextRule {
    public ContainsAll {
      texts = List.copyOf(texts);
    }

    @Override
    public Finding find(CheckedText text) {
      List<String> missing = texts.stream().filter(wanted -> !text.contains(wanted)).toList();
      return missing.isEmpty()
          ? new Finding(true, "found " + quoted(texts))
          : new Finding(false, "did not find " + quoted(missing));
    }

    @Override
    public boolean holdsWhateverIsMasked(CheckedText known) {
      return find(known).holds();
    }

    @Override
    public List<String> answers() {
      return texts;
    }
  }

  /** The texts occur one after another, without overlapping. */
  @Stored("InOrder")
  record InOrder(List<String> texts) implements TextRule {
    public InOrder {
      texts = List.copyOf(texts);
    }

    @Override
    public Finding find(CheckedText text) {
      int from = 0;
      for (int i = 0; i < texts.size(); i++) {
        String next = text.fold(texts.get(i));
        int at = text.folded().indexOf(next, from);
        if (at < 0) {
          return new Finding(
              false,
              "did not find "
                  + Words.quote(texts.get(i))
                  + (i == 0 ? "" : " after " + Words.quote(texts.get(i - 1))));
        }
        from = at + next.length();
      }
      return new Finding(true, "found in order " + quoted(texts));
    }

    @Override
    public boolean holdsWhateverIsMasked(CheckedText known) {
      return find(known).holds();
    }

    @Override
    public List<String> answers() {
      return texts;
    }
  }

  /** The text is all there is, apart from white space around it. */
  @Stored("Equals")
  record Equals(String text) implements TextRule {
    @Override
    public Finding find(CheckedText read) {
      String seen = "is " + Words.quote(read.text());
      return read.folded().strip().equals(read.fold(text).strip())
          ? new Finding(true, seen)
          : new Finding(false, seen + ", not " + Words.quote(text));
    }

    @Override
    public List<String> answers() {
      return List.of(text);
    }
  }

  /** The regular expression matches somewhere. */
  @Stored("Matches")
  record Matches(String pattern) implements TextRule {
    /** With these, a match depends on the text around it. */
    private static final Pattern LOOKS_AROUND = Pattern.compile("\\(\\?<?[=!]|\\\\[bB]");

    @Override
    public Finding find(CheckedText text) {
      return text.find(pattern)
          .map(match -> new Finding(true, "found " + Words.quote(match)))
          .orElseGet(() -> new Finding(false, "nothing matches " + Words.quote(pattern)));
    }

    @Override
    public boolean holdsWhateverIsMasked(CheckedText known) {
      return !LOOKS_AROUND.matcher(pattern).find()
          && known.find(pattern).filter(match -> !match.contains(MaskEffect.UNKNOWN)).isPresent();
    }

    @Override
    public List<String> answers() {
      return List.of(pattern);
    }
  }

  /** The length lies within the bounds, which are inclusive. */
  @Stored("Length")
  record Length(@Nullable Integer min, @Nullable Integer max, Unit unit) implements TextRule {
    private static Optional<Length> read(CheckValue value) {
      value.requireFields("a length check");
      Integer min = value.get("min").count().orElse(null);
      Integer max = value.get("max").count().orElse(null);
      if (!value.get("min").present() && !value.get("max").present()) {
        value.error(
            "a length check needs min or max", "For example: length: {max: 200, unit: words}");
      }
      if (min != null && max != null && min > max) {
        value.error("min is above max, so the check could never pass", null);
      }
      return Optional.of(
          new Length(min, max, value.get("unit").choice(Unit.class).orElse(Unit.CHARACTERS)));
    }

    @Override
    public Finding find(CheckedText read) {
      String text = read.text();
      long length =
          switch (unit) {
            case CHARACTERS -> text.codePointCount(0, text.length());
            case UTF16_UNITS -> text.length();
            case WORDS -> WordCount.of(text);
            case LINES -> text.lines().count();
          };
      String seen = "has " + Words.count(length, Words.of(unit).replaceFirst("s$", ""));
      if (min != null && length < min) {
        return new Finding(false, seen + ", fewer than " + min);
      }
      if (max != null && length > max) {
        return new Finding(false, seen + ", more than " + max);
      }
      return new Finding(true, seen);
    }

    @Override
    public boolean asksForContent() {
      return false;
    }

    @Override
    public boolean onlyLimits() {
      return min == null;
    }
  }

  /** What {@link Length} counts. */
  enum Unit {
    CHARACTERS,
    /** As JavaScript counts characters. */
    UTF16_UNITS,
    WORDS,
    LINES
  }

  /** Every URL also occurs in something that the agent was given. */
  @Stored("UrlsFromInputs")
  record UrlsFromInputs() implements TextRule {
    private static final Pattern URL =
        Pattern.compile(
            "(?i)\\bhttps?://[^\\s<>\"'`\\\\|\\[\\](){}\\u3000-\\u303f\\uff00-\\uffef]++");

    @Override
    public Finding find(CheckedText text) {
      var invented = new LinkedHashSet<>(urlsIn(text.text()).toList());
      int cited = invented.size();
      if (cited == 0) {
        return new Finding(true, "has no URL");
      }
      text.inputs()
          .takeWhile(_ -> !invented.isEmpty())
          .flatMap(UrlsFromInputs::urlsIn)
          .forEach(invented::remove);
      return invented.isEmpty()
          ? new Finding(true, "has " + Words.count(cited, "URL") + ", all from the inputs")
          : new Finding(false, "not in the inputs: " + quoted(List.copyOf(invented)));
    }

    @Override
    public boolean onlyLimits() {
      return true;
    }

    private static Stream<String> urlsIn(String text) {
      return URL.matcher(text)
          .results()
          .map(
              match -> {
                String url = match.group();
                int end = url.length();
                while (".,;:!?*_/".indexOf(url.charAt(end - 1)) >= 0) {
                  end--;
                }
                return url.substring(0, end);
              });
    }
  }

  private static String quoted(List<String> texts) {
    return Words.some(texts.stream().map(Words::quote).toList());
  }
}

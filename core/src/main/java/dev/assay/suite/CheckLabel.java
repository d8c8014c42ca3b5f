package dev.assay.suite;

import static java.util.stream.Collectors.joining;

import dev.assay.value.Fingerprint;
import dev.assay.value.Words;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.StringJoiner;
import java.util.regex.Pattern;

/** Words a check by what it asks, from its rule's components, so that no rule has to. */
public final class CheckLabel {
  private static final Pattern GENERATED_ID = Pattern.compile("[a-z-]+-[0-9a-f]{6}([.-].+)?");
  private static final Pattern WORD_START = Pattern.compile("(?=[A-Z])");
  private static final int LONGEST = 100;

  private CheckLabel() {}

  /** Whether Assay made up this id of a check, a probe or a rubric item. */
  public static boolean isGenerated(String id) {
    return GENERATED_ID.matcher(id).matches();
  }

  /** The start of a criterion's label, which leaves the room to the user's own words. */
  public static String brief(String label, int length) {
    return Words.excerpt(label.replace(RubricItem.NEGATION, "NOT: "), length);
  }

  static String of(Check check) {
    if (!isGenerated(check.id()) || !(check.rule() instanceof Record rule)) {
      return check.id();
    }
    var words = new StringJoiner(" ").add(check.type());
    boolean first = true;
    for (Map.Entry<String, Object> part : Fingerprint.partsOf(rule).entrySet()) {
      Object value = part.getValue();
      String name = WORD_START.matcher(part.getKey()).replaceAll(" ").toLowerCase(Locale.ROOT);
      boolean needsName = !(first && (value instanceof String || value instanceof List));
      words.add(
          value.equals(true)
              ? name
              : needsName && !(value instanceof Enum || value instanceof Map)
                  ? name + " " + shown(value)
                  : shown(value));
      first = false;
    }
    Check.Subject subject = check.subject();
    if (subject.each() != null) {
      words.add((subject.each().every() ? "in each of " : "in some of ") + subject.each().list());
    }
    if (subject.at() != null) {
      words.add("at " + subject.at());
    }
    if (subject.file() != null) {
      words.add("in " + subject.file());
    }
    return Words.excerpt(words.toString(), LONGEST);
  }

  private static String shown(Object value) {
    return switch (value) {
      case String text -> Words.quote(text);
      case Enum<?> constant -> Words.of(constant);
      case Double number -> String.valueOf(number).replaceFirst("\\.0$", "");
      case List<?> items -> items.stream().map(CheckLabel::shown).collect(joining(", "));
      case Map<?, ?> map ->
          map.entrySet().stream()
              .map(entry -> shown(entry.getKey()) + " " + shown(entry.getValue()))
              .collect(joining(", "));
      default -> value.toString();
    };
  }
}

package dev.assay.load;

import com.fasterxml.jackson.databind.JsonNode;
import dev.assay.check.SchemaValidation;
import dev.assay.suite.Vars;
import dev.assay.value.Glob;
import dev.assay.value.ProblemException;
import dev.assay.value.Regex;
import dev.assay.value.Words;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import org.jspecify.annotations.Nullable;

/** Reads the values that checks share with scripts, examples and simulated tools. */
public final class CommonValues {
  private static final Pattern UNCLOSED_BRACE = Pattern.compile("(?<!\\\\)\\{[^}]*,[^}]*$");
  private static final Pattern SPACE_IN_BRACES = Pattern.compile("(?<!\\\\)\\{[^}]*, [^}]*}");

  private CommonValues() {}

  /** Text that is not empty, with variables filled in. */
  static Optional<String> filled(Value value, Vars vars) {
    Optional<String> text = value.words().map(vars::fill);
    if (text.isPresent() && text.get().isEmpty()) {
      value.error(
          value.name() + " is empty once its variable is filled in, so it would match anything",
          null);
    }
    return text;
  }

  static Optional<String> pattern(Value value, Vars vars) {
    return filled(value, vars)
        .filter(
            pattern -> {
              try {
                Regex.compile(pattern, false);
                return true;
              } catch (PatternSyntaxException e) {
                value.error(
                    "invalid regular expression "
                        + Words.quote(pattern)
                        + ": "
                        + e.getDescription(),
                    "Put a backslash before any of ( ) [ ] { } * + ? . that is meant as text.");
                return false;
              }
            });
  }

  /** Patterns of paths, as they are written. */
  static List<String> globs(Value value) {
    List<String> patterns = value.texts();
    patterns.forEach(pattern -> checkGlob(value, pattern));
    return patterns;
  }

  /** A slip in the braces would match nothing, and so pass a check that forbids the files. */
  static void checkGlob(Value value, String pattern) {
    try {
      if (Glob.expand(pattern).stream().anyMatch(UNCLOSED_BRACE.asPredicate())) {
        value.error(
            "a brace in " + Words.quote(pattern) + " is never closed",
            "Close it, or write \\{ for the character.");
      } else if (SPACE_IN_BRACES.matcher(pattern).find()) {
        value.error(
            "a choice in " + Words.quote(pattern) + " starts with a space",
            "Remove the space, or put \\ before it if the name has one.");
      }
    } catch (ProblemException e) {
      e.problems().forEach(problem -> value.error(problem.message(), problem.hint()));
    }
  }

  /** The schema that a value is, or that the file which it names holds. */
  public static Optional<Value> schemaSource(Value value) {
    return value.isMapping()
        ? Optional.of(value)
        : value
            .words()
            .flatMap(
                _ ->
                    value
                        .with(
                            new Node.Scalar(
                                ((Node.Scalar) value.node()).text(),
                                Node.Kind.TEXT,
                                value.position()),
                            value.name())
                        .existingFile())
            .flatMap(value.documents()::open);
  }

  static Optional<String> schema(
      Value value, Function<JsonNode, List<SchemaValidation.Fault>> faults) {
    return schemaSource(value)
        .map(
            found -> {
              JsonNode schema = found.node().toJson();
              faults.apply(schema).forEach(fault -> found.error(fault.message(), fault.hint()));
              return schema.toString();
            });
  }

  /** Arguments to be matched, as JSON text. */
  static @Nullable String arguments(Value value) {
    if (value.present() && !value.isMapping()) {
      value.error(
          value.name() + " must be a mapping of arguments",
          "For example: {id: T-1} or {id: {matches: '^T-'}}");
    }
    checkPatterns(value);
    return value.isMapping() ? value.node().toJson().toString() : null;
  }

  private static void checkPatterns(Value value) {
    if (value.keys().keySet().equals(Set.of("matches"))) {
      pattern(value.get("matches"), new Vars(Map.of()));
    }
    (value.isList() ? value.items().stream() : value.keys().keySet().stream().map(value::get))
        .forEach(CommonValues::checkPatterns);
  }
}

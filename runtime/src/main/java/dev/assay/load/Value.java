package dev.assay.load;

import static java.util.Objects.requireNonNull;

import dev.assay.value.Durations;
import dev.assay.value.FileTree;
import dev.assay.value.NextStep;
import dev.assay.value.Position;
import dev.assay.value.Problem;
import dev.assay.value.Suggestions;
import dev.assay.value.Words;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A value in a user's file, read as the type that its place calls for.
 *
 * <p>Each reading gives nothing if the value is absent. If it has the wrong type, the reading
 * reports that and gives nothing, so that loading goes on to find the other problems.
 *
 * @param name what messages call it
 */
public record Value(Node node, String name, Path file, Documents documents) {
  /** Whether a value was given. A null counts as none. */
  public boolean present() {
    return !(node instanceof Node.Scalar scalar && scalar.kind() == Node.Kind.NULL);
  }

  public Value orElse(Value other) {
    return present() ? this : other;
  }

  public Position position() {
    return node.position();
  }

  public boolean isList() {
    return node instanceof Node.Items;
  }

  public boolean isMapping() {
    return node instanceof Node.Mapping;
  }

  public void error(String message, @Nullable String hint, NextStep... next) {
    documents
        .problems()
        .add(new Problem(Problem.Severity.ERROR, position(), message, hint, List.of(next)));
  }

  public void warn(String message, @Nullable String hint) {
    documents.problems().warn(position(), message, hint);
  }

  /** Another node of the same file. */
  public Value with(Node other, String otherName) {
    return new Value(other, otherName, file, documents);
  }

  /** The value of a key, which is absent if this is no mapping or has no such key. */
  public Value get(String key) {
    Node.Field field = node instanceof Node.Mapping mapping ? mapping.fields().get(key) : null;
    return with(
        field != null ? field.value() : new Node.Scalar("", Node.Kind.NULL, position()),
        '"' + key + '"');
  }

  /** The keys of a mapping, and where each stands. */
  public Map<String, Position> keys() {
    var keys = new LinkedHashMap<String, Position>();
    if (node instanceof Node.Mapping mapping) {
      mapping.fields().forEach((key, field) -> keys.put(key, field.key()));
    }
    return keys;
  }

  /** Says whether this is a mapping, and reports every key that is not among the known ones. */
  public boolean mapping(String what, Collection<String> known) {
    if (!isMapping()) {
      if (present()) {
        error(
            name + " must be a mapping of keys to values, not " + shape(),
            "Its keys are: " + String.join(", ", known) + ".");
      }
      return false;
    }
    keys()
        .forEach(
            (key, position) -> {
              if (!known.contains(key)) {
                documents
                    .problems()
                    .error(
                        position,
                        "unknown key " + Words.quote(key) + " in " + what,
                        Suggestions.hint(key, known));
              }
            });
    return true;
  }

  /** The value of a key that must be there. A misspelling of it has been reported already. */
  public Value required(String key, String what, String hint) {
    Value value = get(key);
    boolean misspelt =
        keys().keySet().stream()
            .anyMatch(
                other ->
                    !other.equals(key) && Suggestions.nearest(other, List.of(key)).isPresent());
    if (!value.present() && !misspelt) {
      error(what + " has no \"" + key + "\"", hint);
    }
    return value;
  }

  public Optional<String> text() {
    if (node instanceof Node.Scalar scalar) {
      return present() ? Optional.of(scalar.text()) : Optional.empty();
    }
    error(
        name + " must be text, not " + shape(),
        "Put it in quotes if it contains \": \" or starts with [ or {.");
    return Optional.empty();
  }

  /** Text that must have something in it. Here a typed {@code null} is that word. */
  public Optional<String> words() {
    Optional<String> text =
        node instanceof Node.Scalar scalar ? Optional.of(scalar.text()) : text();
    if (text.isPresent() && text.get().isEmpty()) {
      error(name + " is empty", "If the text starts with #, put it in quotes.");
      return Optional.empty();
    }
    return text;
  }

  /** The items of a list; a single value is a list of one. */
  public List<Value> items() {
    if (node instanceof Node.Items list) {
      return list.items().stream().map(item -> with(item, "an item of " + name)).toList();
    }
    return present() ? List.of(this) : List.of();
  }

  public List<String> texts() {
    return items().stream().flatMap(item -> item.words().stream()).toList();
  }

  public Map<String, String> textMap() {
    var map = new LinkedHashMap<String, String>();
    if (present() && !isMapping()) {
      // These are variables and headers, so the text may hold a key, which is not known as one yet.
      error(
          name + " must be a mapping of names to text, not " + (isList() ? shape() : "one text"),
          "Write each as `NAME: value`.");
    }
    keys()
        .keySet()
        .forEach(
            key ->
                map.put(
                    key,
                    get(key).node instanceof Node.Scalar scalar
                        ? scalar.text()
                        : get(key).text().orElse("")));
    return map;
  }

  public Optional<Integer> integer(int min, int max) {
    return parsed(
        text ->
            text.matches("-?\\d{1,9}(\\.0+)?")
                ? Optional.of((int) Double.parseDouble(text)).filter(n -> n >= min && n <= max)
                : Optional.empty(),
        "a whole number "
            + (max == Integer.MAX_VALUE ? "of at least " + min : "from " + min + " to " + max),
        null);
  }

  public Optional<Double> number(int min, int max) {
    return parsed(
        text ->
            text.matches("-?(\\d+\\.?\\d*|\\.\\d+)([eE][-+]?\\d+)?")
                ? Optional.of(Double.valueOf(text)).filter(n -> n >= min && n <= max)
                : Optional.empty(),
        "a number from " + min + " to " + max,
        max == 1 ? "Write 70% as 0.7." : null);
  }

  public Optional<Boolean> flag() {
    return parsed(
        text ->
            switch (text.toLowerCase(Locale.ROOT)) {
              case "true", "yes", "on" -> Optional.of(true);
              case "false", "no", "off" -> Optional.of(false);
              default -> Optional.empty();
            },
        "true or false",
        null);
  }

  public Optional<Duration> duration() {
    return parsed(Durations::parse, "a length of time", "Write it as 90s, 10m or 1h30m.");
  }

  public <E extends Enum<E>> Optional<E> choice(Class<E> type) {
    return text()
        .flatMap(
            text -> {
              Optional<E> choice = Words.parse(type, text);
              if (choice.isEmpty()) {
                error(
                    name + " cannot be " + Words.quote(text),
                    Suggestions.hint(text, Words.all(type)));
              }
              return choice;
            });
  }

  /** The folder at which this value's paths start. */
  public Path folder() {
    return requireNonNull(file.getParent());
  }

  /** An absolute path, which need not exist. */
  public Optional<Path> path() {
    return parsed(
        text -> {
          try {
            return Optional.of(folder().resolve(text).normalize()).filter(_ -> !text.isEmpty());
          } catch (InvalidPathException e) {
            return Optional.empty();
          }
        },
        "a path",
        null);
  }

  /** The path of a file that must exist. */
  public Optional<Path> existingFile() {
    return path()
        .filter(
            path -> {
              boolean exists = Files.isRegularFile(path);
              if (!exists) {
                error(
                    name
                        + " must name a file, and there is none at "
                        + Words.excerpt(documents.name(path), 160),
                    "Paths start at the folder of the file that names them.");
              }
              return exists;
            });
  }

  /** The path of a folder that must exist, and that holds answers. */
  public Optional<Path> secretFolder() {
    Optional<Path> folder = path();
    if (folder.isPresent() && !Files.isDirectory(folder.get())) {
      error(
          name
              + " must name a folder, and there is none at "
              + Words.excerpt(documents.name(folder.get()), 160),
          "Paths start at the folder of the file that names them.");
      return Optional.empty();
    }
    folder.ifPresent(documents::holdsAnswers);
    return folder;
  }

  /** A path inside the workspace, in normal form. */
  public Optional<String> workspacePath() {
    return parsed(
        text -> Optional.of(text.replaceFirst("^(\\./)+", "")).filter(FileTree::staysInside),
        "a relative path inside the workspace",
        null);
  }

  private <T> Optional<T> parsed(
      Function<String, Optional<T>> parser, String expected, @Nullable String hint) {
    Optional<T> value =
        present() && node instanceof Node.Scalar scalar
            ? parser.apply(scalar.text().strip())
            : Optional.empty();
    if (present() && value.isEmpty()) {
      error(name + " must be " + expected + ", not " + shape(), hint);
    }
    return value;
  }

  private String shape() {
    return switch (node) {
      case Node.Scalar scalar -> Words.quote(scalar.text());
      case Node.Items _ -> "a list";
      case Node.Mapping _ -> "a mapping";
    };
  }
}

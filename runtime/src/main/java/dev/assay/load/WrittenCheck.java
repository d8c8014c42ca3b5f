package dev.assay.load;

import dev.assay.check.CheckType;
import dev.assay.check.CheckValue;
import dev.assay.check.SchemaValidation;
import dev.assay.suite.Vars;
import dev.assay.value.Words;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Offers a value of a check to its type's reader.
 *
 * @param check the whole mapping that the value is in
 * @param expected the case's key of that name
 */
record WrittenCheck(Value value, CheckType type, Value check, Value expected, Vars vars)
    implements CheckValue {
  private WrittenCheck with(Value other) {
    return new WrittenCheck(other, type, check, expected, vars);
  }

  @Override
  public boolean present() {
    return value.present();
  }

  @Override
  public boolean isFlag() {
    return value.node() instanceof Node.Scalar scalar
        && scalar.text().matches("(?i)true|false|yes|no");
  }

  @Override
  public boolean isTrue() {
    return value.node() instanceof Node.Scalar scalar && scalar.text().equalsIgnoreCase("true");
  }

  @Override
  public CheckValue get(String key) {
    return with(value.get(key));
  }

  @Override
  public CheckValue getOrSelf(String key) {
    return value.isMapping() && value.mapping(type.key(), type.shape().keyNames())
        ? get(key)
        : this;
  }

  @Override
  public CheckValue option(String key) {
    return with(check.get(key));
  }

  @Override
  public boolean requireFields(String what) {
    return value.mapping(what, type.shape().keyNames()) && !value.keys().isEmpty();
  }

  @Override
  public Optional<String> word() {
    return value.words();
  }

  @Override
  public List<String> words() {
    return value.texts();
  }

  @Override
  public Optional<String> text() {
    return CommonValues.filled(value, vars);
  }

  @Override
  public Optional<String> singleText() {
    if (value.isList()) {
      value.error(
          value.name() + " takes one text, not a list",
          "Use contains-all, contains-any or not-contains-any; or put text that starts with [ in"
              + " quotes.");
      return Optional.empty();
    }
    return text();
  }

  @Override
  public Optional<String> textOrEmpty() {
    return (value.present() ? value.text() : value.words()).map(vars::fill);
  }

  @Override
  public Optional<List<String>> texts() {
    if (value.items().isEmpty()) {
      value.error(
          value.name() + " lists nothing, so the check could never tell answers apart",
          "List at least one text.");
    }
    return Optional.of(
            value.items().stream()
                .flatMap(item -> CommonValues.filled(item, vars).stream())
                .toList())
        .filter(texts -> !texts.isEmpty());
  }

  @Override
  public Optional<String> pattern() {
    return CommonValues.pattern(value, vars);
  }

  @Override
  public Optional<String> glob() {
    Optional<String> pattern = text();
    pattern.ifPresent(text -> CommonValues.checkGlob(value, text));
    return pattern;
  }

  @Override
  public List<String> globs(boolean mayBeEmpty) {
    if ((value.items().isEmpty() && !(mayBeEmpty && value.isList()))
        || (value.node() instanceof Node.Scalar scalar && scalar.kind() == Node.Kind.BOOLEAN)) {
      value.error(
          value.name() + " must list paths or patterns",
          "For example: [src/**, package.json]. For every file, write '**'.");
    }
    value.texts().stream()
        .filter(pattern -> pattern.startsWith("!") || ("/" + pattern + "/").contains("/../"))
        .forEach(
            pattern ->
                value.error(
                    Words.quote(pattern) + " is no pattern within the workspace",
                    "Patterns start at its root, and cannot be negated; `unchanged` protects a"
                        + " file."));
    List<String> patterns = value.texts().stream().map(vars::fill).toList();
    patterns.forEach(pattern -> CommonValues.checkGlob(value, pattern));
    return patterns;
  }

  @Override
  public Optional<Integer> count() {
    return value.integer(0, Integer.MAX_VALUE);
  }

  @Override
  public Optional<Double> amount() {
    return value.number(0, 1_000_000_000);
  }

  @Override
  public Optional<Boolean> flag() {
    return value.flag();
  }

  @Override
  public <E extends Enum<E>> Optional<E> choice(Class<E> choices) {
    return value.choice(choices);
  }

  @Override
  public Optional<String> schema() {
    return CommonValues.schema(value, SchemaValidation::faults);
  }

  @Override
  public Optional<String> arguments() {
    return Optional.ofNullable(CommonValues.arguments(value));
  }

  @Override
  public Map<String, String> expectedFiles() {
    if (!expected.present()) {
      value.error(
          type.key() + " needs the case's `expected` folder",
          "Add `expected: FOLDER`, with the files as they should end up.");
    }
    Optional<String> only = check.get("file").workspacePath();
    var files = new TreeMap<String, String>();
    expected
        .secretFolder()
        .ifPresent(
            folder -> {
              AnswerFolders.files(expected, folder)
                  .forEach(
                      (path, file) -> {
                        if (only.isEmpty() || only.get().equals(path)) {
                          value.documents().text(file).ifPresent(text -> files.put(path, text));
                        }
                      });
              if (files.isEmpty()) {
                value.error(
                    "the `expected` folder has "
                        + only.map(path -> "no file " + path).orElse("no files"),
                    null);
              }
            });
    return files;
  }

  @Override
  public void error(String message, @Nullable String hint) {
    value.error(message, hint);
  }
}

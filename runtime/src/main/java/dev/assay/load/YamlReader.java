package dev.assay.load;

import dev.assay.value.Position;
import dev.assay.value.ProblemException;
import dev.assay.value.Problems;
import dev.assay.value.Words;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.snakeyaml.engine.v2.api.LoadSettings;
import org.snakeyaml.engine.v2.api.lowlevel.Parse;
import org.snakeyaml.engine.v2.events.AliasEvent;
import org.snakeyaml.engine.v2.events.CollectionEndEvent;
import org.snakeyaml.engine.v2.events.DocumentStartEvent;
import org.snakeyaml.engine.v2.events.Event;
import org.snakeyaml.engine.v2.events.MappingStartEvent;
import org.snakeyaml.engine.v2.events.NodeEvent;
import org.snakeyaml.engine.v2.events.ScalarEvent;
import org.snakeyaml.engine.v2.exceptions.Mark;
import org.snakeyaml.engine.v2.exceptions.MarkedYamlEngineException;
import org.snakeyaml.engine.v2.exceptions.ReaderException;
import org.snakeyaml.engine.v2.exceptions.YamlEngineException;

/** Builds nodes from YAML events, with aliases and merge keys expanded within bounds. */
final class YamlReader {
  /** What aliases may add to a file, counting a character as 1 and a value as 16. */
  private static final long MOST_EXPANSION = 64L << 20;

  private static final Pattern NUMBER = Pattern.compile("-?\\d++(\\.\\d++)?([eE][-+]?\\d++)?");

  private static final Pattern NO_BREAK = Pattern.compile("(?m)^[ -]*+[\\w-]++:\u00a0");

  private final String source;
  private @Nullable List<String> lines;
  private final String file;
  private final Iterator<Event> events;
  private final Problems problems;
  private final Map<String, Anchored> anchors = new HashMap<>();
  private long size;
  private long expansion;
  private int deepest;

  private record Anchored(Node node, long size, int height) {}

  private YamlReader(String text, String file, Problems problems) {
    source = text;
    this.file = file;
    this.problems = problems;
    events =
        new Parse(
                LoadSettings.builder()
                    .setCodePointLimit(Integer.MAX_VALUE)
                    .setBufferSize(text.length() + 1)
                    .build())
            .parseString(text)
            .iterator();
  }

  /** Reads one document, or throws a {@link ProblemException} at its first syntax error. */
  static Node read(String text, String file, Problems problems) {
    Matcher space = NO_BREAK.matcher(text);
    if (space.find()) {
      problems.warn(
          TextFile.endOf(file, text.substring(0, space.end() - 1)),
          "this is a no-break space, which YAML takes for text",
          "After a key, type an ordinary space.");
    }
    try {
      return new YamlReader(text, file, problems).document();
    } catch (MarkedYamlEngineException e) {
      boolean unclosed =
          String.valueOf(e.getContext()).contains("quoted scalar")
              && e.getProblem().contains("end of stream");
      throw new ProblemException(
          position(file, unclosed ? e.getContextMark() : e.getProblemMark()),
          "invalid YAML: " + (unclosed ? "this quote is never closed" : e.getProblem()),
          hint(e.getProblem()));
    } catch (ReaderException e) {
      String before =
          text.substring(
              0,
              text.offsetByCodePoints(
                  0, Math.min(e.getPosition(), text.codePointCount(0, text.length()))));
      throw new ProblemException(
          TextFile.endOf(file, before),
          String.format(Locale.ROOT, "YAML does not allow the character U+%04X", e.getCodePoint()),
          "Remove it, or write it as an escape inside double quotes.");
    } catch (YamlEngineException | NumberFormatException e) {
      throw new ProblemException(
          Position.of(file),
          "invalid YAML: " + Words.excerpt(String.valueOf(e.getMessage()), 160),
          null);
    }
  }

  private static String hint(String problem) {
    if (problem.contains("mapping values")) {
      return "Put text that contains \": \" in quotes, and check the indentation.";
    }
    if (problem.contains("TAB")) {
      return "Indent with spaces, not tabs.";
    }
    return problem.contains("escape")
        ? "Put text that contains backslashes in single quotes."
        : "Check the indentation, quotes and brackets here and just before.";
  }

  private Node document() {
    Node root = null;
    while (events.hasNext()) {
      if (events.next() instanceof DocumentStartEvent) {
        Node next = node(events.next(), 1);
        boolean blank = next instanceof Node.Scalar scalar && scalar.text().isEmpty();
        if (root != null && !blank) {
          throw new ProblemException(
              next.position(),
              "a second YAML document starts here",
              "Keep one document in a file.");
        }
        root = blank ? root : next;
      }
    }
    if (root == null) {
      throw new ProblemException(Position.of(file), "the file is empty", null);
    }
    return root;
  }

  private Node node(Event event, int depth) {
    Position position = position(file, event.getStartMark());
    if (event instanceof AliasEvent alias) {
      return expand(alias.getAlias().getValue(), position, depth);
    }
    int deepestOutside = deepest;
    deepest = 0;
    reach(depth, position);
    long sizeBefore = size;
    size += 16;
    Node node =
        switch (event) {
          case ScalarEvent scalar -> scalar(scalar, position);
          case MappingStartEvent _ -> mapping(position, depth);
          default -> items(position, depth);
        };
    if (event instanceof NodeEvent anchored) {
      anchored
          .getAnchor()
          .ifPresent(
              anchor ->
                  anchors.put(
                      anchor.getValue(), new Anchored(node, size - sizeBefore, deepest - depth)));
    }
    deepest = Math.max(deepest, deepestOutside);
    return node;
  }

  private void reach(int depth, Position position) {
    if (depth > Node.DEEPEST) {
      throw new ProblemException(
          position, "nested more than " + Node.DEEPEST + " deep, which is the limit", null);
    }
    deepest = Math.max(deepest, depth);
  }

  private Node expand(String name, Position position, int depth) {
    Anchored anchored = anchors.get(name);
    if (anchored == null) {
      throw new ProblemException(
          position,
          "the alias *" + name + " has no anchor before it",
          "If it is text that starts with *, put it in quotes.");
    }
    reach(depth + anchored.height, position);
    size += anchored.size;
    expansion += anchored.size;
    if (expansion > MOST_EXPANSION) {
      throw new ProblemException(
          position,
          "aliases expand to more than 64 MiB, which is the limit",
          "Put what cases share under `defaults`.");
    }
    return anchored.node;
  }

  private Node scalar(ScalarEvent event, Position position) {
    String text = event.getValue();
    size += text.length();
    event
        .getTag()
        .filter(tag -> !tag.startsWith("tag:yaml.org"))
        .ifPresent(
            tag ->
                problems.error(
                    position,
                    "YAML reads " + Words.quote(tag) + " as a tag, and drops it",
                    "Put text that starts with ! in quotes."));
    if (event.isPlain() && !text.isEmpty()) {
      event.getEndMark().ifPresent(this::warnOfComment);
    }
    Node.Kind kind =
        !event.isPlain() || event.getTag().isPresent()
            ? Node.Kind.TEXT
            : switch (text) {
              case "", "~", "null", "Null", "NULL" -> Node.Kind.NULL;
              case "true", "True", "TRUE", "false", "False", "FALSE" -> Node.Kind.BOOLEAN;
              default -> NUMBER.matcher(text).matches() ? Node.Kind.NUMBER : Node.Kind.TEXT;
            };
    return new Node.Scalar(text, kind, position);
  }

  /**
   * A comment that starts with no space, as in "Fix issue #123", is most often part of the text.
   */
  private void warnOfComment(Mark end) {
    if (lines == null) {
      lines = source.contains(" #") ? source.lines().toList() : List.of();
    }
    String line = end.getLine() < lines.size() ? lines.get(end.getLine()) : "";
    if (!line.contains(" #") || line.codePointCount(0, line.length()) < end.getColumn()) {
      return;
    }
    String rest = line.substring(line.offsetByCodePoints(0, end.getColumn()));
    if (rest.matches("(?s) #[^\\s#].*")) {
      problems.warn(
          new Position(file, end.getLine() + 1, end.getColumn() + 2),
          "YAML takes " + Words.quote(rest.strip()) + " for a comment, and drops it",
          "Put the whole text in quotes. If it is a comment, put a space after the #.");
    }
  }

  private Node items(Position position, int depth) {
    var items = new ArrayList<Node>();
    for (Event event = events.next();
        !(event instanceof CollectionEndEvent);
        event = events.next()) {
      items.add(node(event, depth + 1));
    }
    return new Node.Items(items, position);
  }

  private Node mapping(Position position, int depth) {
    var fields = new LinkedHashMap<String, Node.Field>();
    var merged = new ArrayList<Node>();
    for (Event event = events.next();
        !(event instanceof CollectionEndEvent);
        event = events.next()) {
      Node key = node(event, depth + 1);
      Node value = node(events.next(), depth + 1);
      if (!(key instanceof Node.Scalar name)) {
        throw new ProblemException(
            key.position(),
            "a key must be plain text",
            "If this is text that starts with { or [, put it in quotes.");
      } else if (name.text().equals("<<")) {
        merged.addAll(value instanceof Node.Items list ? list.items() : List.of(value));
      } else {
        Documents.put(fields, name.text(), new Node.Field(key.position(), value), problems);
      }
    }
    for (Node source : merged) {
      if (source instanceof Node.Mapping mapping) {
        mapping.fields().forEach(fields::putIfAbsent);
      } else {
        problems.error(source.position(), "<< can only merge a mapping", null);
      }
    }
    return new Node.Mapping(fields, position);
  }

  private static Position position(String file, Optional<Mark> mark) {
    return mark.map(at -> new Position(file, at.getLine() + 1, at.getColumn() + 1))
        .orElse(Position.of(file));
  }
}

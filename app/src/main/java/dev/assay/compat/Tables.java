package dev.assay.compat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.assay.load.CaseFormat;
import dev.assay.load.Documents;
import dev.assay.load.Node;
import dev.assay.load.Value;
import dev.assay.value.Json;
import dev.assay.value.Position;
import dev.assay.value.ProblemException;
import dev.assay.value.Problems;
import dev.assay.value.Words;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVParser;
import org.apache.commons.csv.CSVRecord;

/**
 * Reads cases from CSV and TSV as spreadsheets save them. The header is the first row that names a
 * column of tasks.
 */
public final class Tables implements CaseFormat {
  private static final int LATEST_HEADER = 30;

  private record Row(int line, List<String> cells) {}

  static boolean isTable(Path file) {
    return Documents.isTable(file);
  }

  /** The items of a list; in a table's cell, its lines or the items of the JSON list in it. */
  static List<Value> items(Value value) {
    if (!isTable(value.file()) || !(value.node() instanceof Node.Scalar cell)) {
      return value.items();
    }
    JsonNode json = Json.parseOrMissing(cell.text());
    Stream<String> texts =
        json.isArray() && json.valueStream().allMatch(JsonNode::isTextual)
            ? json.valueStream().map(JsonNode::asText)
            : cell.text()
                .lines()
                .map(
                    line ->
                        cell.text().contains("\n") ? line.replaceFirst("^\\s*[-*•] +", "") : line)
                .map(String::strip);
    return texts
        .filter(text -> !text.isEmpty())
        .map(text -> value.with(Translation.node(value, text), value.name()))
        .toList();
  }

  @Override
  public Optional<List<Draft>> read(Value root, Value keys) {
    if (!isTable(root.file())) {
      return Optional.empty();
    }
    String text = root.text().orElse("");
    String file = root.position().file();
    Predicate<Row> isHeader =
        row ->
            row.cells.stream().anyMatch(cell -> Role.of(cell, keys).equals(Optional.of(Role.TASK)));
    Function<Character, Optional<Row>> header =
        separator ->
            rows(text, separator, LATEST_HEADER, new Problems(), file).stream()
                .filter(isHeader)
                .findFirst();
    char separator =
        (file.toLowerCase(Locale.ROOT).endsWith(".csv") ? ",;\t|" : "\t,;|")
            .chars()
            .mapToObj(c -> (char) c)
            .filter(c -> header.apply(c).isPresent())
            .max(Comparator.comparingInt(c -> header.apply(c).orElseThrow().cells.size()))
            .orElseThrow(
                () ->
                    new ProblemException(
                        root.position(),
                        "this table has no header with a column of tasks",
                        "Call that column task or prompt, or name it in a suite file: cases:"
                            + " [{from: "
                            + root.file().getFileName()
                            + ", keys: {COLUMN: task}}]"));
    Row head = header.apply(separator).orElseThrow();
    List<String> names = head.cells.stream().map(String::strip).toList();
    names.stream()
        .filter(
            name -> !name.isEmpty() && names.stream().filter(name::equalsIgnoreCase).count() > 1)
        .findFirst()
        .ifPresent(
            name -> {
              throw new ProblemException(
                  new Position(file, head.line, 1),
                  "two columns are called " + Words.quote(name),
                  "Number them, as in rubric 1 and rubric 2.");
            });
    List<Value> entries =
        rows(text, separator, Integer.MAX_VALUE, root.documents().problems(), file).stream()
            .filter(row -> row.line > head.line && !row.cells.equals(head.cells))
            .map(row -> entry(root, names, row, separator))
            .toList();
    return Optional.of(Dialects.cases(root, entries, keys, new HashSet<>()));
  }

  private static Value entry(Value root, List<String> names, Row row, char separator) {
    var position = new Position(root.position().file(), row.line, 1);
    var fields = new LinkedHashMap<String, Node.Field>();
    for (int i = 0; i < Math.max(names.size(), row.cells.size()); i++) {
      String cell = i < row.cells.size() ? row.cells.get(i).replace("\r\n", "\n").strip() : "";
      if (i >= names.size() && !cell.isEmpty()) {
        root.documents()
            .problems()
            .error(
                position,
                "this row has more cells than the header",
                "A cell that holds "
                    + (separator == '\t' ? "a tab" : "\"" + separator + "\"")
                    + " must be in double quotes.");
      } else if (i < names.size() && !(names.get(i).isEmpty() && cell.isEmpty())) {
        fields.put(
            names.get(i).isEmpty() ? "column " + (i + 1) : names.get(i),
            new Node.Field(
                position,
                new Node.Scalar(cell, cell.isEmpty() ? Node.Kind.NULL : Node.Kind.TEXT, position)));
      }
    }
    return root.with(new Node.Mapping(fields, position), "this row");
  }

  /** The rows that are not empty, as far as they can be read. */
  private static List<Row> rows(
      String text, char separator, int most, Problems problems, String file) {
    var rows = new ArrayList<Row>();
    int line = 1;
    try (CSVParser parser =
        CSVParser.parse(
            text,
            CSVFormat.EXCEL
                .builder()
                .setDelimiter(separator)
                .setIgnoreSurroundingSpaces(true)
                .setLenientEof(false)
                .get())) {
      for (Iterator<CSVRecord> records = parser.iterator();
          rows.size() < most && records.hasNext();
          line = (int) parser.getCurrentLineNumber() + 1) {
        List<String> cells = records.next().toList();
        if (!cells.stream().allMatch(String::isBlank)) {
          rows.add(new Row(line, cells));
        }
      }
    } catch (IOException | UncheckedIOException e) {
      problems.error(
          new Position(file, line, 1),
          "a quoted cell that starts in this row is never closed",
          "Within a quoted cell, write a double quote twice.");
    }
    return rows;
  }
}

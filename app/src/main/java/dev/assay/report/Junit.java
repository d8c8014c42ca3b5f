package dev.assay.report;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toMap;

import dev.assay.compare.Item;
import dev.assay.compare.RunResult;
import dev.assay.compare.ScoredAttempt;
import dev.assay.plan.PlannedCondition;
import dev.assay.plan.Slot;
import dev.assay.value.Problem;
import dev.assay.value.Words;
import java.io.IOException;
import java.io.Writer;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import javax.xml.stream.XMLOutputFactory;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamWriter;
import org.jspecify.annotations.Nullable;

/**
 * Runs as JUnit XML: a suite for the gate, and one for each condition with a test for each attempt.
 */
public record Junit(List<Exhibit> runs, boolean redact) {
  /** Its kind is failure, error or skipped, or null for a pass. */
  private record Result(
      String name, @Nullable Duration time, @Nullable String kind, String message) {}

  public void writeTo(Writer out) throws IOException {
    try {
      XMLStreamWriter xml = XMLOutputFactory.newDefaultFactory().createXMLStreamWriter(out);
      xml.writeStartDocument("UTF-8", "1.0");
      xml.writeCharacters("\n");
      xml.writeStartElement("testsuites");
      for (Exhibit exhibit : runs) {
        RunResult result = exhibit.result();
        String prefix =
            result.plan().origin().suite()
                + (runs.size() > 1 ? " " + result.plan().run() : "")
                + ".";
        suite(xml, prefix + "gate", List.of(gate(result)));
        Map<Slot, ScoredAttempt> made =
            result.all().attempts().stream()
                .collect(toMap(ScoredAttempt::slot, attempt -> attempt));
        List<Slot> due =
            result.due().stream()
                .sorted(Comparator.comparing(Slot::caseId).thenComparingInt(Slot::repeat))
                .toList();
        for (PlannedCondition condition : result.plan().conditions()) {
          suite(
              xml,
              prefix + condition.name(),
              due.stream()
                  .filter(slot -> slot.condition().equals(condition.name()))
                  .map(slot -> attempt(slot, made.get(slot)))
                  .toList());
        }
      }
      xml.writeCharacters("\n");
      xml.writeEndDocument();
      xml.flush();
      out.write("\n");
    } catch (XMLStreamException e) {
      throw new IOException(e.getMessage(), e);
    }
  }

  private Result gate(RunResult result) {
    String kind =
        !result.errors().isEmpty()
            ? "error"
            : result.all().scored() == 0
                ? "skipped"
                : result.gateReasons().isEmpty() ? null : "failure";
    return new Result(
        Words.of(result.plan().analysis().gate().policy()),
        null,
        kind,
        Headline.brief(result)
            + (redact
                ? ""
                : Stream.concat(
                        result.gateReasons().stream(),
                        result.errors().stream().map(Problem::message))
                    .map(reason -> "\n" + reason)
                    .collect(joining())));
  }

  private Result attempt(Slot slot, @Nullable ScoredAttempt attempt) {
    String name = slot.caseId() + " #" + slot.repeat();
    if (attempt == null) {
      return new Result(name, null, "skipped", "unrun");
    }
    Boolean passed = attempt.score().passed();
    String kind =
        !attempt.outcome().usable() || attempt.score().lost()
            ? "error"
            : passed == null ? "skipped" : passed ? null : "failure";
    String message =
        redact
            ? attempt
                .items()
                .filter(Item::unmet)
                .map(item -> item.id() + " is not met")
                .collect(joining("\n"))
            : Summary.reasons(attempt).collect(joining("\n"));
    return new Result(
        name,
        attempt.attempt().call().duration(),
        kind,
        !message.isEmpty()
            ? message
            : "skipped".equals(kind) ? "not fully graded" : attempt.outcome().word());
  }

  private static void suite(XMLStreamWriter xml, String name, List<Result> results)
      throws XMLStreamException {
    xml.writeCharacters("\n  ");
    xml.writeStartElement("testsuite");
    xml.writeAttribute("name", safe(name));
    xml.writeAttribute("tests", Integer.toString(results.size()));
    for (String kind : List.of("failure", "error", "skipped")) {
      xml.writeAttribute(
          kind.equals("skipped") ? kind : kind + "s",
          Long.toString(results.stream().filter(result -> kind.equals(result.kind)).count()));
    }
    for (Result result : results) {
      xml.writeCharacters("\n    ");
      xml.writeStartElement("testcase");
      xml.writeAttribute("classname", safe(name));
      xml.writeAttribute("name", safe(result.name));
      if (result.time != null) {
        xml.writeAttribute("time", BigDecimal.valueOf(result.time.toMillis(), 3).toPlainString());
      }
      if (result.kind != null) {
        xml.writeStartElement(result.kind);
        xml.writeAttribute("message", safe(Words.excerpt(result.message, 200)));
        xml.writeCharacters(safe(result.message));
        xml.writeEndElement();
      }
      xml.writeEndElement();
    }
    xml.writeCharacters("\n  ");
    xml.writeEndElement();
  }

  /** XML has no way to write these, not even as references. */
  private static String safe(String text) {
    return Printable.text(text).replaceAll("[\\x{D800}-\\x{DFFF}\\x{FFFE}\\x{FFFF}]", "?");
  }
}

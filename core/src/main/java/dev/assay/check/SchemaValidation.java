package dev.assay.check;

import com.fasterxml.jackson.databind.JsonNode;
import com.networknt.schema.Schema;
import com.networknt.schema.SchemaException;
import com.networknt.schema.SchemaLocation;
import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SchemaRegistryConfig;
import com.networknt.schema.SpecificationVersion;
import com.networknt.schema.dialect.DefaultDialectRegistry;
import com.networknt.schema.dialect.Dialect;
import com.networknt.schema.format.EmailFormat;
import com.networknt.schema.format.IdnEmailFormat;
import com.networknt.schema.path.PathType;
import dev.assay.value.Json;
import dev.assay.value.Regex;
import dev.assay.value.Verdict;
import dev.assay.value.Words;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.regex.PatternSyntaxException;
import java.util.stream.Stream;

/** JSON Schema validation that fetches nothing, is exact in numbers, and whose patterns end. */
public final class SchemaValidation {
  private static final String LATEST = "https://json-schema.org/draft/2020-12/schema";

  /** Dividing a number takes time in proportion to its exponent. */
  private static final int LARGEST_DIVIDED_SCALE = 10_000;

  private static final SchemaRegistry REGISTRY =
      SchemaRegistry.withDefaultDialect(
          SpecificationVersion.DRAFT_2020_12,
          registry ->
              registry
                  .dialectRegistry(SchemaValidation::dialect)
                  .schemaLoader(loader -> loader.fetchRemoteResources(false))
                  .schemaRegistryConfig(
                      SchemaRegistryConfig.builder()
                          .locale(Locale.ENGLISH)
                          .pathType(PathType.JSON_POINTER)
                          .regularExpressionFactory(
                              pattern -> {
                                Regex regex = Regex.compile(pattern, false);
                                return text -> regex.find(text).isPresent();
                              })
                          .build()));

  private static final Map<String, Schema> COMPILED = new ConcurrentHashMap<>();

  /** A reason why a schema cannot be enforced whole, and what to do about it. */
  public record Fault(String message, String hint) {}

  private SchemaValidation() {}

  private static Dialect dialect(String id, SchemaRegistry registry) {
    return Dialect.builder(DefaultDialectRegistry.getInstance().getDialect(id, registry))
        .format(new AnyDomainEmail(new EmailFormat()))
        .format(new AnyDomainEmail(new IdnEmailFormat()))
        .build();
  }

  /** Why a schema is refused. If there is no reason, every part of it is enforced. */
  public static List<Fault> faults(JsonNode schema) {
    try {
      String draft = schema.path("$schema").asText(LATEST);
      Optional<String> invalid = invalidPart(schema, draft);
      if (invalid.isPresent()) {
        return unusable(invalid.get());
      }
      Schema compiled = compile(schema.toString());
      compiled.initializeValidators();
      Dialect dialect = compiled.getSchemaContext().getDialect();
      // A schema that refers to itself without end shows that on any value.
      var _ = compiled.validate(Json.object());
      return new SchemaKeywords(
              dialect.getSpecificationVersion(), List.copyOf(dialect.getKeywords().keySet()))
          .faults(schema)
          .toList();
    } catch (SchemaException | IllegalArgumentException e) {
      return unusable(Words.excerpt(String.valueOf(e.getMessage()), 200));
    } catch (StackOverflowError e) {
      return unusable("it refers to itself without end");
    }
  }

  /** Each part is tested by itself, since a draft passes over the definitions of another draft. */
  private static Optional<String> invalidPart(JsonNode schema, String draft) {
    Schema standard = REGISTRY.getSchema(SchemaLocation.of(draft));
    return SchemaKeywords.subschemas(schema)
        .flatMap(
            part ->
                part.path("$schema").asText(draft).equals(draft)
                    ? complaints(standard, comparable(part), false)
                    : Stream.of("its parts name different drafts"))
        .findFirst();
  }

  private static List<Fault> unusable(String reason) {
    return List.of(
        new Fault(
            "this is not a usable JSON Schema: " + reason,
            "A schema must stand alone; references to other files or addresses are not followed."));
  }

  /** Whether a value fits a schema. It is errored if the schema cannot be applied. */
  public static Verdict apply(String schema, JsonNode value) {
    return apply(schema, value, finding -> Verdict.of(finding.holds(), finding.seen()));
  }

  static Verdict apply(String schema, JsonNode value, Function<Finding, Verdict> verdict) {
    if (schema.contains("\"multipleOf\"") && tooLargeToDivide(value)) {
      return new Verdict.Errored("a number has too large an exponent to test for multipleOf");
    }
    try {
      List<String> complaints =
          complaints(compile(schema), comparable(value), true).limit(3).toList();
      return verdict.apply(
          complaints.isEmpty()
              ? new Finding(true, "fits the schema")
              : new Finding(false, String.join("; ", complaints)));
    } catch (SchemaException | PatternSyntaxException | Regex.TooCostlyException e) {
      return new Verdict.Errored("the schema could not be applied: " + e.getMessage());
    } catch (StackOverflowError e) {
      return new Verdict.Errored("the schema goes too deep on this value, or refers to itself");
    }
  }

  private static boolean tooLargeToDivide(JsonNode value) {
    return Math.abs((long) value.decimalValue().scale()) > LARGEST_DIVIDED_SCALE
        || value.valueStream().anyMatch(SchemaValidation::tooLargeToDivide);
  }

  private static JsonNode comparable(JsonNode value) {
    return Json.normal(value, SchemaNumber::new);
  }

  private static Schema compile(String schema) {
    return COMPILED.computeIfAbsent(
        schema, text -> REGISTRY.getSchema(comparable(Json.parseOrMissing(text))));
  }

  private static Stream<String> complaints(Schema schema, JsonNode value, boolean formats) {
    var context = schema.createExecutionContext();
    context.executionConfig(config -> config.formatAssertionsEnabled(formats));
    schema.validate(context, value);
    return context.getErrors().stream()
        .map(
            error -> {
              String where = error.getInstanceLocation().toString();
              return Words.excerpt((where.isEmpty() ? "" : where + ": ") + error.getMessage(), 200);
            });
  }
}

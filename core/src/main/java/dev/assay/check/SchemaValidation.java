package dev.assay.check;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.networknt.schema.Schema;
import com.networknt.schema.SchemaException;
import com.networknt.schema.SchemaLocation;
import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SchemaRegistryConfig;
import com.networknt.schema.SpecificationVersion;
import com.networknt.schema.dialect.DefaultDialectRegistry;
import com.networknt.schema.dialect.Dialect;
import com.networknt.schema.dialect.DialectRegistry;
import com.networknt.schema.format.EmailFormat;
import com.networknt.schema.format.IdnEmailFormat;
import com.networknt.schema.path.PathType;
import dev.assay.value.Json;
import dev.assay.value.Regex;
import dev.assay.value.Verdict;
import dev.assay.value.Words;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.regex.PatternSyntaxException;
import java.util.stream.Stream;

/** JSON Schema validation that fetches nothing, is exact in numbers, and whose patterns end. */
public final class SchemaValidation {
  static final String LATEST = "https://json-schema.org/draft/2020-12/schema";

  /** For multipleOf and enum, the validator writes out as many digits as the exponent says. */
  private static final int LARGEST_WRITTEN_SCALE = 10_000;

  private static final SchemaRegistry REGISTRY =
      registry(SchemaValidation::dialect, Regex::ofSchema);

  private static final Map<String, Schema> COMPILED = new ConcurrentHashMap<>();

  /** A reason why a schema cannot be enforced whole, and what to do about it. */
  public record Fault(String message, String hint) {}

  private SchemaValidation() {}

  static SchemaRegistry registry(DialectRegistry dialects, Function<String, Regex> patterns) {
    return SchemaRegistry.withDefaultDialect(
        SpecificationVersion.DRAFT_2020_12,
        registry ->
            registry
                .dialectRegistry(dialects)
                .schemaLoader(loader -> loader.fetchRemoteResources(false))
                .schemaRegistryConfig(
                    SchemaRegistryConfig.builder()
                        .locale(Locale.ENGLISH)
                        .pathType(PathType.JSON_POINTER)
                        .regularExpressionFactory(
                            pattern -> {
                              Regex regex = patterns.apply(pattern);
                              return text -> regex.find(text).isPresent();
                            })
                        .build()));
  }

  private static Dialect dialect(String id, SchemaRegistry registry) {
    return Dialect.builder(DefaultDialectRegistry.getInstance().getDialect(id, registry))
        .format(new AnyDomainEmail(new EmailFormat()))
        .format(new AnyDomainEmail(new IdnEmailFormat()))
        .build();
  }

  /** Why a schema is refused. If there is no reason, every part of it is enforced. */
  public static List<Fault> faults(JsonNode schema) {
    return invalid(() -> invalidPart(schema), () -> compile(schema.toString()))
        .map(List::of)
        .orElseGet(
            () -> {
              Dialect dialect = compile(schema.toString()).getSchemaContext().getDialect();
              return new SchemaKeywords(
                      dialect.getSpecificationVersion(),
                      List.copyOf(dialect.getKeywords().keySet()))
                  .faults(schema)
                  .toList();
            });
  }

  /** Why a schema breaks its draft or cannot be compiled, if it does. */
  static Optional<Fault> invalid(Supplier<Optional<String>> breach, Supplier<Schema> compiler) {
    try {
      Optional<Fault> fault = breach.get().map(SchemaValidation::unusable);
      if (fault.isEmpty()) {
        Schema compiled = compiler.get();
        compiled.initializeValidators();
        // A schema that refers to itself without end shows that on any value.
        var _ = compiled.validate(Json.object());
      }
      return fault;
    } catch (SchemaException | IllegalArgumentException | ArithmeticException e) {
      return Optional.of(unusable(Words.excerpt(String.valueOf(e.getMessage()), 200)));
    } catch (StackOverflowError e) {
      return Optional.of(unusable("it refers to itself without end"));
    }
  }

  /** Each part is tested by itself, since a draft passes over the definitions of another draft. */
  private static Optional<String> invalidPart(JsonNode schema) {
    String draft = schema.path("$schema").asText(LATEST);
    Schema standard = REGISTRY.getSchema(SchemaLocation.of(draft));
    return SchemaKeywords.subschemas(schema)
        .flatMap(
            part ->
                part.path("$schema").asText(draft).equals(draft)
                    ? complaints(standard, comparable(part), false)
                    : Stream.of("its parts name different drafts"))
        .findFirst();
  }

  private static Fault unusable(String reason) {
    return new Fault(
        "this is not a usable JSON Schema: " + reason,
        "A schema must stand alone; references to other files or addresses are not followed.");
  }

  /** Whether a value fits a schema. It is errored if the schema cannot be applied. */
  static Verdict apply(String schema, JsonNode value, Function<Finding, Verdict> verdict) {
    return decide(
        schema, value, () -> complaints(compile(schema), comparable(value), true), verdict);
  }

  /** The verdict that the validator's complaints lead to, or the reason why it gave none. */
  static Verdict decide(
      String schema,
      JsonNode value,
      Supplier<Stream<String>> validation,
      Function<Finding, Verdict> verdict) {
    if ((schema.contains("\"multipleOf\"") || schema.contains("\"enum\""))
        && hasHugeExponent(value)) {
      return new Verdict.Errored("a number has too large an exponent for multipleOf or enum");
    }
    List<String> complaints;
    try {
      complaints = validation.get().limit(3).toList();
    } catch (PatternSyntaxException e) {
      return RefusedPattern.verdict(e);
    } catch (RuntimeException e) {
      // The validator and its formats are given whatever an agent wrote.
      return e.getCause() instanceof PatternSyntaxException refusal
          ? RefusedPattern.verdict(refusal)
          : new Verdict.Errored("the schema could not be applied: " + e.getMessage());
    } catch (StackOverflowError e) {
      return new Verdict.Errored("the schema goes too deep on this value, or refers to itself");
    }
    return verdict.apply(
        complaints.isEmpty()
            ? new Finding(true, "fits the schema")
            : new Finding(false, String.join("; ", complaints)));
  }

  private static boolean hasHugeExponent(JsonNode value) {
    return Math.abs((long) value.decimalValue().scale()) > LARGEST_WRITTEN_SCALE
        || value.valueStream().anyMatch(SchemaValidation::hasHugeExponent);
  }

  private static JsonNode comparable(JsonNode value) {
    return Json.withNumbers(Json.normal(value), SchemaNumber::new);
  }

  /** Patterns stay as they were written, since normalising one would change its ranges. */
  private static JsonNode comparableSchema(JsonNode written) {
    JsonNode schema = comparable(written);
    Iterator<JsonNode> originals = SchemaKeywords.subschemas(written).iterator();
    for (JsonNode part : SchemaKeywords.subschemas(schema).toList()) {
      JsonNode original = originals.next();
      if (part instanceof ObjectNode object && original.has("pattern")) {
        object.set("pattern", original.get("pattern"));
      }
      if (part.path("patternProperties") instanceof ObjectNode byPattern) {
        Iterator<JsonNode> held = byPattern.valueStream().toList().iterator();
        byPattern.removeAll();
        original
            .path("patternProperties")
            .forEachEntry((key, _) -> byPattern.set(key, held.next()));
      }
    }
    return schema;
  }

  private static Schema compile(String schema) {
    return COMPILED.computeIfAbsent(
        schema, text -> REGISTRY.getSchema(comparableSchema(Json.parseOrMissing(text))));
  }

  static Stream<String> complaints(Schema schema, JsonNode value, boolean formats) {
    var context = schema.createExecutionContext();
    context.executionConfig(config -> config.formatAssertionsEnabled(formats));
    schema.validate(context, value);
    return worded(context.getErrors());
  }

  static Stream<String> worded(List<com.networknt.schema.Error> errors) {
    return errors.stream()
        .map(
            error -> {
              String where = error.getInstanceLocation().toString();
              return Words.excerpt((where.isEmpty() ? "" : where + ": ") + error.getMessage(), 200);
            });
  }
}

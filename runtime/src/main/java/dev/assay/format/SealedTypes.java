package dev.assay.format;

import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.databind.cfg.MapperConfig;
import com.fasterxml.jackson.databind.introspect.Annotated;
import com.fasterxml.jackson.databind.introspect.AnnotatedClass;
import com.fasterxml.jackson.databind.introspect.JacksonAnnotationIntrospector;
import com.fasterxml.jackson.databind.jsontype.NamedType;
import dev.assay.check.CheckType;
import dev.assay.suite.Rule;
import dev.assay.value.StoredNames;
import dev.assay.value.Words;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Spells enums in kebab case, and tags the alternatives of a sealed interface, and the rules of
 * checks, with {@code type}.
 */
final class SealedTypes extends JacksonAnnotationIntrospector {
  @JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "type")
  private interface Tagged {}

  @Override
  public JsonTypeInfo.@Nullable Value findPolymorphicTypeInfo(
      MapperConfig<?> config, Annotated annotated) {
    return isChoice(annotated)
        ? JsonTypeInfo.Value.from(Tagged.class.getAnnotation(JsonTypeInfo.class))
        : null;
  }

  @Override
  public @Nullable List<NamedType> findSubtypes(Annotated annotated) {
    return isChoice(annotated)
        ? alternatives(annotated.getRawType())
            .map(type -> new NamedType(type, StoredNames.tag(type)))
            .toList()
        : null;
  }

  @Override
  public String[] findEnumValues(
      MapperConfig<?> config, AnnotatedClass annotated, Enum<?>[] constants, String[] names) {
    return Arrays.stream(constants).map(Words::of).toArray(String[]::new);
  }

  private static boolean isChoice(Annotated annotated) {
    Class<?> type = annotated.getRawType();
    return annotated instanceof AnnotatedClass
        && type.isInterface()
        && (type.isSealed() || type == Rule.class);
  }

  static Stream<Class<?>> alternatives(Class<?> type) {
    if (type == Rule.class) {
      return CheckType.all().stream().map(CheckType::rule);
    }
    return type.isSealed()
        ? Arrays.stream(type.getPermittedSubclasses()).flatMap(SealedTypes::alternatives)
        : Stream.of(type);
  }
}

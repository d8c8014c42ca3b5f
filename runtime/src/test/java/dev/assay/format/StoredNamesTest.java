package dev.assay.format;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.importer.ClassFileImporter;
import dev.assay.judgment.Review;
import dev.assay.judgment.Ruling;
import dev.assay.plan.Plan;
import dev.assay.plan.PlannedCase;
import dev.assay.plan.Shard;
import dev.assay.plan.Slot;
import dev.assay.store.Seal;
import dev.assay.suite.Case;
import dev.assay.suite.Check;
import dev.assay.suite.Criteria;
import dev.assay.suite.RubricItem;
import dev.assay.suite.Rule;
import dev.assay.testing.Golden;
import dev.assay.testing.Outside;
import dev.assay.testing.TestValues;
import dev.assay.value.AttemptId;
import dev.assay.value.Digest;
import dev.assay.value.RunId;
import dev.assay.value.Stored;
import dev.assay.value.StoredNames;
import dev.assay.value.Usd;
import dev.assay.value.Words;
import java.io.IOException;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.nio.file.Files;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/**
 * Whatever a release has stored or hashed keeps its name. A line of stored-names.txt is added by
 * {@code scripts/test --record}, and never changed or removed. A new key must be null, false or
 * empty by default.
 */
class StoredNamesTest {
  private static final String PINNED = "runtime/src/test/resources/stored-names.txt";
  private static final Set<Class<?>> SCALARS =
      Set.of(Digest.class, RunId.class, AttemptId.class, Usd.class);

  @Test
  void everyStoredNameIsPinned() throws IOException {
    List<String> names =
        new ClassFileImporter()
                .withImportOption(location -> !location.contains("/test-classes/"))
                .importPackages("dev.assay")
                .stream()
                .filter(type -> type.isAnnotatedWith(Stored.class))
                .flatMap(type -> lines(type.reflect()))
                .distinct()
                .sorted()
                .toList();
    assertThat(names)
        .as("the names that have been stored")
        .containsAll(Files.readAllLines(Outside.HOME.resolve(PINNED)));
    Golden.assertCurrent(PINNED, String.join("\n", names) + "\n");
  }

  private static Stream<String> lines(Class<?> record) {
    return Stream.concat(
        Stream.of(StoredNames.of(record)),
        Arrays.stream(record.getRecordComponents())
            .flatMap(
                key ->
                    values(key.getGenericType())
                        .map(value -> StoredNames.of(record) + "." + key.getName() + " " + value)));
  }

  /** What a key can hold. A record that lacks its mark throws here. */
  private static Stream<String> values(Type type) {
    if (type instanceof ParameterizedType generic) {
      return Arrays.stream(generic.getActualTypeArguments())
          .flatMap(StoredNamesTest::values)
          .map(value -> "[" + value + "]");
    }
    Class<?> plain = (Class<?>) type;
    if (plain.isEnum()) {
      return Arrays.stream(plain.getEnumConstants()).map(one -> "= " + Words.of((Enum<?>) one));
    }
    if (plain.isSealed() || plain == Rule.class) {
      return SealedTypes.alternatives(plain).flatMap(StoredNamesTest::values);
    }
    return Stream.of(
        plain.isRecord() && !SCALARS.contains(plain) ? StoredNames.of(plain) : "value");
  }

  /** The digests are those of the release of format 1, on the store that it wrote. */
  @Test
  void digestsAreAsTheyWereReleased() throws IOException {
    var store = TestValues.store(Outside.HOME.resolve("runtime/src/test/resources/format-1/store"));
    Plan plan = store.find("last").plan();
    PlannedCase planned = plan.cases().get("files");
    Criteria criteria = plan.grading().of("files");
    RubricItem item = criteria.rubric().getFirst();
    Check check = criteria.checks().getFirst();
    var digests = new TreeMap<String, Object>();
    digests.put("input", plan.input(new Slot("files", "prompt+skill", 1, null)).digest());
    digests.put("wording", planned.task().wording());
    digests.put("criteria", criteria.digest());
    digests.put("probe", criteria.definition(criteria.probes().getFirst()));
    digests.put("question", Ruling.question(item, "A reference.", plan.grading().judge()));
    digests.put("review", Review.Adjudication.of(item, "A reference.", true).question());
    digests.put("check", Check.idFor(check.rule(), true, check.subject()));
    digests.put("item", RubricItem.idFor(item.text()));
    digests.put("case", Case.idFor(planned.task().text()));
    digests.put("shard", Shard.cut(plan, 1, 2, Set.of()).execution().shard().whole());
    digests.put("seal", new Seal(Map.of("stdout", Digest.of("hi"))).digest());
    Digest skill = planned.treatment("prompt+skill").skills().getFirst().digest();
    digests.put("tree", Digest.of(Records.write(store.blobs().tree(skill))));
    assertThat(digests.entrySet().stream().map(Object::toString).collect(joining("\n", "", "\n")))
        .isEqualTo(
            """
            case=greet-me-in-34568e0f
            check=not-changes-only-911198
            criteria=4b8a4fecb8d146d6a446461079370c569622f975dfafa5c51424be78704dc77a
            input=25422ed91431e6dbf48b7e15dd30df1c0f00aa43c962df0236c70343c72dcf87
            item=r-027bc2
            probe=01e6ec7affc921e0a25d1492d72efbf1ed12392e644768537557a820fb456a95
            question=33bae1a8320d068024be29aabc5f326b5d0b15e98e5f33736505823960945c27
            review=7b5ded53ee317578aa03e04e576eacb216167425be0d22d22f53f35273e7ec69
            seal=0ced6b98eb6449dbc08e672a2d2e4ecfed599a1dd5146fad8754496c31cf87aa
            shard=17f945e88027d9796788291ddb372c0c1f3e0f08d2d74e617a6af7fcb233b166
            tree=5f29254ed9463a5b22be9c12fc8aa0c668a83944eca6a5c492e129e5e7cdbc9e
            wording=7b517f50dc8efeaa855f6a7fce92603325e6e36be48cc9a0a672cdfee74bc144
            """);
  }
}

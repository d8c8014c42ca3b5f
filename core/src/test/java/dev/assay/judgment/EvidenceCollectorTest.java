package dev.assay.judgment;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.assay.attempt.Evidence;
import dev.assay.attempt.SkillUse;
import dev.assay.suite.RubricItem;
import dev.assay.testing.FakeEvidence;
import dev.assay.value.Picture;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class EvidenceCollectorTest {
  private static JudgeEvidence collect(FakeEvidence evidence, String asked) {
    var none =
        new GuidanceMask.Guidance(List.of(), List.of(), List.of(), List.of(), List.of(), Set.of());
    return new EvidenceCollector(
            evidence,
            new GuidanceMask(SkillUse.of(evidence), none, "Go", List.of()),
            text -> text.replace("hunter2", "[masked PASSWORD]"),
            _ -> Optional.empty())
        .collect(asked, null, JudgeEvidence.Room.WHOLE);
  }

  private static String request(JudgeEvidence shown, boolean couldAct) {
    return new JudgeRequest("Go", null, couldAct, shown)
        .render(List.of(RubricItem.of("Good.")), Map.of())
        .text();
  }

  private static Evidence.Image image(String path) {
    return new Evidence.Image(new Picture(path, "image/png", "AAAA"));
  }

  @Test
  void theInputsAndEachChangeAreShownAndOnlyTheChangesCanBeQuoted() {
    JudgeEvidence shown =
        collect(
            FakeEvidence.answer("Done.")
                .given("sales.csv", "north,900")
                .given("app.py", "a = 1\ndef old(): pass\ndef older(): pass\n")
                .wrote("app.py", "a = 1\n")
                .given("gone.txt", "last words")
                .deleted("gone.txt"),
            "Go");
    assertThat(request(shown, true))
        .contains("input file: sales.csv\nnorth,900", "-def old(): pass", "-last words");
    assertThat(shown.quotes().contains("-def old(): pass\n-def older()")).isTrue();
    assertThat(shown.quotes().contains("def old(): pass\ndef older()")).isTrue();
    assertThat(shown.quotes().contains("north,900")).isFalse();
  }

  @ParameterizedTest
  @CsvSource({"5, true", "50, false"})
  void requestsOnOneCaseStartAlikeWhicheverFilesWereOpened(int files, boolean withInputs) {
    List<String> starts =
        Stream.of("f1.js", "f3.js")
            .map(
                opened -> {
                  FakeEvidence evidence = FakeEvidence.answer(opened).called("read:" + opened);
                  IntStream.range(0, files).forEach(i -> evidence.given("f" + i + ".js", "code"));
                  ModelRequest request =
                      new JudgeRequest("Go", "Gone", true, collect(evidence, "Go"))
                          .render(List.of(RubricItem.of("Good.")), Map.of());
                  return request.text().substring(0, request.sharedChars());
                })
            .distinct()
            .toList();
    assertThat(starts).singleElement().asString().contains("task\nGo", "Gone");
    assertThat(starts.getFirst().contains("input file: f3.js")).isEqualTo(withInputs);
  }

  @Test
  void twoEditsInALongFileAreAShortDiff() {
    String text = IntStream.range(0, 20_000).mapToObj(i -> "line " + i + "\n").collect(joining());
    JudgeEvidence shown =
        collect(
            FakeEvidence.answer("Done.").given("a", text).wrote("a", "top\n" + text + "end\n"), "");
    assertThat(shown.work().get(1).text()).contains("+top", "+end").hasLineCount(10);
  }

  @Test
  void ofALargeFixtureOnlyWhatIsNamedOrOpenedIsShown() {
    FakeEvidence evidence = FakeEvidence.answer("Done.").called("read:/workspace/src/f7.js");
    IntStream.range(0, 300).forEach(i -> evidence.given("src/f" + i + ".js", "code " + i));
    evidence.given("data/売上 2.csv", "1").given("node_modules/x/f3.js", "package");
    assertThat(collect(evidence, "Fix f3.js. 見て売上 2.csvを").inputs())
        .extracting(JudgeEvidence.Part::title)
        .containsExactly(
            "input file: data/売上 2.csv",
            "input file: src/f3.js",
            "input file: src/f7.js",
            "other input files, not shown");
  }

  @Test
  void inputsNeverCrowdOutTheWork() {
    String answer = "w".repeat(339_000);
    JudgeEvidence shown =
        collect(FakeEvidence.answer(answer).given("big.log", "i".repeat(900_000)), "big.log");
    assertThat(shown.shortened())
        .containsExactly("input file: big.log: 840000 characters left out");
    assertThat(shown.work().getFirst().text()).isEqualTo(answer);
  }

  @Test
  void noKeyOfTheFixtureIsShownAsAnInputOrInADiff() {
    String key = "{\"api_key\": \"a1b2c3d4e5f6a7b8c9\"}";
    FakeEvidence evidence =
        FakeEvidence.answer("Done.")
            .given("config.json", key)
            .given("old/settings.json", key)
            .deleted("old/settings.json")
            .given("notes.txt", "hunter2\none")
            .wrote("notes.txt", "[masked PASSWORD]\ntwo");
    assertThat(request(collect(evidence, "config.json"), true))
        .contains("-one\n+two")
        .doesNotContain("a1b2c3", "hunter2", "+[masked");
  }

  @Test
  void picturesAreAttachedOrElseUnread() {
    FakeEvidence evidence =
        FakeEvidence.answer("Done.")
            .left("bad.pdf", new Evidence.Unreadable("it is damaged"))
            .left("a.out", new Evidence.Binary(9))
            .left("song.mp3", new Evidence.Binary(9));
    IntStream.rangeClosed(10, 30).forEach(i -> evidence.left(i + ".png", image(i + ".png")));
    JudgeEvidence shown = collect(evidence, "");
    assertThat(shown.unreadPaths()).containsExactly("30.png", "bad.pdf", "song.mp3");
    assertThat(request(shown, true)).contains("29.png\n(attached as picture 20)");
    assertThat(shown.withoutPictures().unreadPaths()).hasSize(23);
    assertThat(request(shown.withoutPictures(), true)).doesNotContain("attached");
  }

  @Test
  void anIgnoredPictureIsShownOnlyIfItIsNamed() {
    JudgeEvidence shown =
        collect(
            FakeEvidence.answer("See chart.png.")
                .given(".gitignore", "out/")
                .left("out/chart.png", image("out/chart.png"))
                .left("out/sprite.png", image("out/sprite.png")),
            "");
    assertThat(shown.withoutPictures().unreadPaths()).containsExactly("out/chart.png");
  }

  @Test
  void aDocumentIsReadAndItsPicturesAreNot() {
    JudgeEvidence shown =
        collect(
            FakeEvidence.answer("Done.")
                .left("a.docx", new Evidence.Document("The total\n⟦page 2⟧\nis 42"))
                .left("b.pptx", new Evidence.Document("Sales\n⟦bar chart, not shown⟧")),
            "");
    assertThat(shown.quotes().contains("total is 42 … Sales")).isTrue();
    assertThat(shown.unread())
        .extracting(JudgeEvidence.Unread::path)
        .containsExactly("the pictures and charts in b.pptx");
    assertThat(shown.unreadPaths()).isEmpty();
    var request = new JudgeRequest("Go", null, true, shown);
    assertThat(new PreferenceRequest("Which?", request, request).unreadWork()).isEmpty();
  }

  @Test
  void theJudgeIsToldWhetherAPlanCountsAsDoing() {
    JudgeEvidence shown = collect(FakeEvidence.answer("I would run it."), "");
    assertThat(request(shown, true)).contains("does not count as doing");
    assertThat(request(shown, false)).contains("a plan counts as doing");
  }
}

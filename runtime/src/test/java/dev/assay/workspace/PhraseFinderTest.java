package dev.assay.workspace;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

class PhraseFinderTest {
  @Property(seed = "13")
  void aPhraseIsFoundWhereverItStandsAndHoweverItIsEscaped(
      @ForAll String before, @ForAll String after) {
    String phrase = PhraseFinder.plain("Names the \"café\" & its owner.");
    var phrases =
        new PhraseFinder(List.of(phrase, PhraseFinder.plain("Names the café & its tenant.")));
    for (String written :
        List.of(
            "Names the \\\"caf\\u00e9\\\" &\\nits owner.",
            "NAMES THE &quot;café&quot; &amp; its\n  owner")) {
      assertThat(phrases.in(PhraseFinder.plain(before + "  " + written + "  " + after)))
          .containsExactly(phrase);
    }
  }
}

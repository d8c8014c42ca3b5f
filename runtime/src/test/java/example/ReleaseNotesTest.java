package example;

import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.assay.api.Approvals;
import dev.assay.api.Assay;
import dev.assay.api.Listener;
import dev.assay.api.RunRequest;
import dev.assay.api.Settings;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ReleaseNotesTest {
  @Test
  void theSkillHelps(@TempDir Path store) throws IOException {
    // A real agent needs System.getenv() here, to find its program and its login.
    var settings = Settings.of(Path.of("../examples"), Map.of()).store(store);
    try (var assay = Assay.open(settings, Listener.SILENT, Approvals.READ_ONLY)) {
      var plan = assay.plan(RunRequest.of(Path.of("release-notes")).seed(1L).build());
      var report = assay.execute(plan);

      assertTrue(report.passed(), () -> report.problems() + " " + report.gate().reasons());
      var gain = report.comparisons().getFirst().theseCases().interval();
      assertTrue(gain.lower() > 0, () -> "no gain is shown: " + gain);
    }
  }
}

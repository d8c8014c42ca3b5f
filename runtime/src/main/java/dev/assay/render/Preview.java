package dev.assay.render;

import dev.assay.plan.Forecast;
import dev.assay.report.RunReport;
import dev.assay.value.NextStep;
import dev.assay.value.RunId;
import org.jspecify.annotations.Nullable;

/**
 * A plan that has not been run.
 *
 * @param unchanged the whole result, if --against found that there is nothing to run
 */
public record Preview(Forecast forecast, boolean saved, @Nullable RunReport unchanged)
    implements Printout {
  @Override
  public Object json() {
    return unchanged != null ? unchanged : new ForecastText(forecast).json(saved);
  }

  @Override
  public String text(Style style) {
    return unchanged != null
        ? new Summary(unchanged).text(style)
        : new ForecastText(forecast).text() + ending(saved ? forecast.plan().run() : null, style);
  }

  static String ending(@Nullable RunId saved, Style style) {
    return "No model was called, and this is no result."
        + (saved == null
            ? ""
            : " To run it: "
                + NextStep.of(NextStep.Command.RESUME, saved).commandLine(style.storeOption()))
        + "\n";
  }
}

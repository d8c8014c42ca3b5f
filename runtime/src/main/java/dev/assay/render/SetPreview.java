package dev.assay.render;

import dev.assay.plan.RunSet;
import dev.assay.plan.SetForecast;

/** The plans of several suites, which have not been run. */
public record SetPreview(SetForecast forecast, boolean saved) implements Printout {
  /** False if a suite is broken, and so has no plan. */
  public boolean isWhole() {
    return forecast.set().members().stream()
        .noneMatch(member -> member.state() == RunSet.State.BROKEN);
  }

  @Override
  public Object json() {
    return new SetForecastText(forecast).json(saved);
  }

  @Override
  public String text(Style style) {
    return new SetForecastText(forecast).text()
        + Preview.ending(saved ? forecast.set().id() : null, style);
  }
}

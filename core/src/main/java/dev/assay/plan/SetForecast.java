package dev.assay.plan;

import dev.assay.value.Usd;
import java.util.List;
import java.util.function.Function;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;

/** What a set will do: its members, and the forecast of each of its runs. */
public record SetForecast(RunSet set, List<Forecast> suites) {
  public SetForecast {
    suites = List.copyOf(suites);
  }

  public int total(ToIntFunction<Forecast.Work> count) {
    return suites.stream().mapToInt(suite -> suite.total(count)).sum();
  }

  /** Going by earlier attempts; null if some of it is not known. */
  public @Nullable Usd cost() {
    return sum(suites.stream().filter(SetForecast::spends).toList(), Forecast::cost);
  }

  /** Going by the sizes of the inputs. */
  public CostEstimate estimate() {
    return CostEstimate.sum(suites.stream().map(Forecast::estimate));
  }

  public CostEstimate estimateOfFollowUps() {
    return CostEstimate.sum(suites.stream().map(Forecast::estimateOfFollowUps));
  }

  /** The most that the results could call for besides. */
  public Forecast.FollowUps followUps() {
    List<Forecast.FollowUps> all =
        suites.stream().map(Forecast::followUps).filter(one -> one.total() > 0).toList();
    return new Forecast.FollowUps(
        all.stream().mapToInt(Forecast.FollowUps::confirm).sum(),
        all.stream().mapToInt(Forecast.FollowUps::anew).sum(),
        all.stream().mapToInt(Forecast.FollowUps::forced).sum(),
        all.stream().mapToInt(Forecast.FollowUps::due).sum(),
        sum(all, Forecast.FollowUps::costUsd));
  }

  private static boolean spends(Forecast suite) {
    return suite.total(Forecast.Work::generate) + suite.total(Forecast.Work::judge) > 0;
  }

  private static <T> @Nullable Usd sum(List<T> parts, Function<T, @Nullable Usd> cost) {
    Usd sum = new Usd(0);
    for (T part : parts) {
      Usd own = cost.apply(part);
      if (own == null) {
        return null;
      }
      sum = sum.plus(own);
    }
    return sum;
  }
}

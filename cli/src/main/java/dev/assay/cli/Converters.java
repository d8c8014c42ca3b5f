package dev.assay.cli;

import dev.assay.plan.Factor;
import dev.assay.plan.Plan;
import dev.assay.render.ReportFormat;
import dev.assay.suite.Access;
import dev.assay.value.Durations;
import dev.assay.value.Usd;
import dev.assay.value.Words;
import java.time.Duration;
import picocli.CommandLine;

/** Reads option values in the spelling of the suite file. */
final class Converters {
  private Converters() {}

  static void register(CommandLine parser) {
    choice(parser, Access.class);
    choice(parser, Factor.class);
    choice(parser, ReportFormat.class);
    parser.registerConverter(
        Usd.class,
        text -> {
          if (!text.matches("\\$?(?=.*[1-9])(\\d{1,9}(\\.\\d*)?|\\.\\d+)")) {
            throw new CommandLine.TypeConversionException(
                Words.quote(text) + " is not an amount of US dollars above 0, such as 2.50");
          }
          return new Usd(Double.parseDouble(text.replace("$", "")));
        });
    choice(parser, Plan.SandboxMode.class);
    choice(parser, ResultOptions.Format.class);
    parser.registerConverter(
        Duration.class,
        text ->
            Durations.parse(text)
                .orElseThrow(
                    () ->
                        new CommandLine.TypeConversionException(
                            Words.quote(text) + " is not a length of time, such as 90s or 10m")));
    // Every whole-number option counts something.
    parser.registerConverter(
        Integer.class,
        text -> {
          if (!text.matches("[1-9]\\d{0,8}")) {
            throw new CommandLine.TypeConversionException(
                Words.quote(text) + " is not a whole number from 1 to 999999999");
          }
          return Integer.valueOf(text);
        });
  }

  private static <E extends Enum<E>> void choice(CommandLine parser, Class<E> type) {
    parser.registerConverter(
        type,
        text ->
            Words.parse(type, text)
                .orElseThrow(
                    () ->
                        new CommandLine.TypeConversionException(
                            Words.quote(text)
                                + " is not one of "
                                + String.join(", ", Words.all(type)))));
  }

  /** Lets an option stand with or without a value, even just before a parameter. */
  abstract static class OptionalValue implements CommandLine.IParameterConsumer {
    abstract boolean isValue(String next);

    @Override
    @SuppressWarnings("JdkObsolete") // Picocli's interface has a Stack.
    public final void consumeParameters(
        java.util.Stack<String> rest,
        CommandLine.Model.ArgSpec option,
        CommandLine.Model.CommandSpec command) {
      option.setValue(!rest.isEmpty() && isValue(rest.peek()) ? rest.pop() : "");
    }
  }
}

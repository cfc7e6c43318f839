package dev.duroc.latin.bind.storage;

import static com.google.common.collect.ImmutableList.toImmutableList;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import dev.duroc.algebra.FileFormat;
import dev.duroc.algebra.FileLocation;
import dev.duroc.algebra.PigStream;
import dev.duroc.builtin.BuiltinRegistry;
import dev.duroc.builtin.type.Schema;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.latin.bind.scope.Environment;
import dev.duroc.latin.plan.BoundOperator;
import dev.duroc.latin.plan.BoundRelation;
import dev.duroc.latin.syntax.FieldDeclaration;
import dev.duroc.latin.syntax.FunctionSpec;
import dev.duroc.latin.syntax.Operator;
import dev.duroc.latin.syntax.Statement;
import dev.duroc.latin.syntax.StringLiteral;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Binds STREAM, including the clauses of the DEFINE that declared its command. */
public final class StreamBinder {
  private static final byte TAB = '\t';

  private StreamBinder() {}

  public static BoundRelation bind(
      Environment environment,
      BoundRelation input,
      Operator.Stream stream,
      @Nullable String alias) {
    Statement.DefineCommand defined =
        stream.defined() ? environment.command(stream.command()) : null;
    StringLiteral text = defined == null ? stream.command() : defined.command();
    Statement.Channel in = channel(defined, "INPUT");
    Statement.Channel out = channel(defined, "OUTPUT");
    PigStream.Command command =
        new PigStream.Command(
            text.value(), text.span(), path(in), path(out), files(environment, defined));
    BoundOperator.Load output =
        new BoundOperator.Load(
            new FileLocation(environment.binderContext().directory(), text.value(), text.span()),
            new FileFormat.PigStorage(delimiter(environment, out)),
            stream.as().stream().map(FieldDeclaration::span).collect(toImmutableList()));
    return new BoundRelation(
        alias,
        stream.span(),
        new BoundOperator.Stream(input, command, delimiter(environment, in), output),
        Schema.of(Lists.transform(stream.as(), FieldDeclaration::toField)));
  }

  private static List<Statement.Channel> channels(
      Statement.@Nullable DefineCommand defined, String keyword) {
    return defined == null
        ? List.of()
        : defined.options().stream()
            .filter(option -> option.keyword().text().equals(keyword))
            .flatMap(option -> option.channels().stream())
            .toList();
  }

  /** Rows go through the first channel of a clause. Pig keeps any other output as a side file. */
  private static Statement.Channel channel(
      Statement.@Nullable DefineCommand defined, String keyword) {
    List<Statement.Channel> channels = channels(defined, keyword);
    if (defined != null && channels.size() > 1) {
      throw Diagnostic.unsupported("a command with more than one " + keyword)
          .at(defined.span())
          .fix("name only the one that the rows go through")
          .toException();
    }
    return channels.isEmpty() ? new Statement.Channel(null, null) : channels.get(0);
  }

  private static @Nullable String path(Statement.Channel channel) {
    return channel.path() == null ? null : channel.path().value();
  }

  private static byte delimiter(Environment environment, Statement.Channel channel) {
    if (channel.using() == null) {
      return TAB;
    }
    FunctionSpec function = environment.function(channel.using());
    String name = BuiltinRegistry.canonical(function.name().text());
    if (!name.equals("PigStreaming") && !name.equals("PigStorage")) {
      throw Diagnostic.unsupported("streaming with `" + name + "`")
          .at(function.span())
          .fix("use `PigStreaming`, with a delimiter if it is not a tab")
          .toException();
    }
    return function.arguments().isEmpty()
        ? TAB
        : LoadStoreBinder.delimiter(function.arguments().get(0));
  }

  /**
   * Maps local names to files. A SHIP file keeps its own name, and a CACHE file takes the name
   * after {@code #}.
   */
  private static ImmutableMap<String, FileLocation> files(
      Environment environment, Statement.@Nullable DefineCommand defined) {
    ImmutableMap.Builder<String, FileLocation> files = ImmutableMap.builder();
    for (Statement.Channel file :
        Iterables.concat(channels(defined, "SHIP"), channels(defined, "CACHE"))) {
      StringLiteral written = requireNonNull(file.path());
      files.put(
          written.value().replaceFirst("/+$", "").replaceFirst("^.*[/#]", ""),
          new FileLocation(
              environment.binderContext().directory(),
              written.value().replaceFirst("#[^/]*$", ""),
              written.span()));
    }
    return files.buildKeepingLast();
  }
}

package dev.duroc.latin;

import dev.duroc.algebra.Location;
import dev.duroc.algebra.Plugin;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.DurocException;
import dev.duroc.diagnostic.ErrorCode;
import dev.duroc.latin.bind.Binder;
import dev.duroc.latin.bind.scope.Surroundings;
import dev.duroc.latin.bind.storage.PigStorageOptions;
import dev.duroc.latin.extension.Extensions;
import dev.duroc.latin.lower.Lowering;
import dev.duroc.latin.plan.Relation;
import dev.duroc.latin.syntax.Input;
import dev.duroc.latin.syntax.Statement;
import dev.duroc.latin.syntax.Text;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.apache.calcite.plan.RelOptCluster;
import org.apache.calcite.rel.RelNode;

/**
 * The Pig Latin half of a session: its aliases, and the meaning of each statement. It reads no file
 * and runs nothing. A statement with a mistake throws a {@link DurocException} and changes nothing.
 *
 * <pre>{@code
 * ScriptReader reader = new ScriptReader(source, parameters);
 * while (reader.hasNext()) {
 *   perform(pig.interpret(reader.next()));
 * }
 * }</pre>
 */
public final class PigLatin {
  private final Binder binder;
  private final Lowering lowering;
  private final Extensions extensions;

  /**
   * Starts with no aliases.
   *
   * @param warnings takes the traps that are plain from a statement's text
   */
  public PigLatin(RelOptCluster cluster, Surroundings surroundings, Consumer<Diagnostic> warnings) {
    this.binder = new Binder(surroundings, warnings);
    this.extensions = surroundings.extensions();
    this.lowering = new Lowering(cluster);
  }

  public Action interpret(Statement statement) {
    return statement.accept(new Meanings());
  }

  /** The aliases, in the order in which they were first defined. */
  public List<String> aliases() {
    return binder.aliases();
  }

  /** The relation that an alias, {@code @} or an operator in parentheses stands for now. */
  public Alias relation(Input input) {
    Relation bound = binder.relation(input);
    return new Alias(bound, lowering.plan(bound));
  }

  public RelNode plan(Relation relation) {
    return lowering.plan(relation);
  }

  private final class Meanings implements Statement.Visitor<Action> {
    @Override
    public Action visit(Statement.Assign assign) {
      binder.assign(assign);
      return new Action.None();
    }

    @Override
    public Action visit(Statement.Split split) {
      binder.split(split);
      return new Action.None();
    }

    @Override
    public Action visit(Statement.Assert check) {
      binder.check(check);
      return new Action.None();
    }

    @Override
    public Action visit(Statement.DefineFunction define) {
      binder.define(define);
      return new Action.None();
    }

    @Override
    public Action visit(Statement.Store store) {
      Alias rows = relation(store.input());
      Optional<Text> table = binder.table(store);
      if (table.isPresent()) {
        return new Action.Insert(rows, table.get());
      }
      Location output = binder.location(store.path());
      Plugin storer = binder.storer(store, output, rows.bound());
      return new Action.Store(
          rows,
          output,
          storer == null ? binder.options(store) : PigStorageOptions.of(List.of()),
          storer);
    }

    @Override
    public Action visit(Statement.Dump dump) {
      return new Action.Dump(relation(dump.alias()));
    }

    @Override
    public Action visit(Statement.Describe describe) {
      return new Action.Describe(binder.describe(describe.alias()));
    }

    @Override
    public Action visit(Statement.Sql sql) {
      return new Action.Sql(sql.span());
    }

    @Override
    public Action visit(Statement.Command command) {
      return switch (command.name().text()) {
        case "set" -> set(command);
        case "register" -> {
          extensions.register(Registrations.read(command));
          yield new Action.None();
        }
        default -> new Action.Command(command);
      };
    }

    @Override
    public Action visit(Statement.DefineCommand define) {
      binder.define(define);
      return new Action.None();
    }

    @Override
    public Action visit(Statement.DefineMacro define) {
      return new Action.None();
    }

    @Override
    public Action visit(Statement.Import macros) {
      return new Action.None();
    }

    @Override
    public Action visit(Statement.CallMacro call) {
      // The reader has seen to macros, and hands out the statements that they stand for.
      return new Action.None();
    }
  }

  private static Action set(Statement.Command command) {
    List<Text> words = command.arguments();
    boolean joined =
        words.size() == 3
            && Set.of("=", "to").contains(words.get(1).value().toLowerCase(Locale.ROOT));
    if (words.size() == 2 || joined) {
      return new Action.Set(words.get(0), words.get(words.size() - 1));
    } else if (words.size() < 2 && words.stream().noneMatch(word -> word.value().contains("="))) {
      // Asks for one property's value, or for all of them.
      return new Action.Command(command);
    }
    throw Diagnostic.error(ErrorCode.SYNTAX, "SET takes a key and a value")
        .at(command.span())
        .fix("write `SET key 'value'`")
        .toException();
  }
}

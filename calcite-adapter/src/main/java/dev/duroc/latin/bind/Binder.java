package dev.duroc.latin.bind;

import static dev.duroc.builtin.type.PigType.BOOLEAN;
import static java.util.Objects.requireNonNullElse;

import dev.duroc.algebra.Location;
import dev.duroc.algebra.Plugin;
import dev.duroc.builtin.Checks;
import dev.duroc.builtin.type.Schema;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.ErrorCode;
import dev.duroc.diagnostic.Spelling;
import dev.duroc.latin.bind.expression.ExpressionBinder;
import dev.duroc.latin.bind.scope.Environment;
import dev.duroc.latin.bind.scope.Scope;
import dev.duroc.latin.bind.scope.Surroundings;
import dev.duroc.latin.bind.storage.PigStorageOptions;
import dev.duroc.latin.bind.storage.SqlRelations;
import dev.duroc.latin.bind.storage.Storage;
import dev.duroc.latin.bind.storage.UserStorage;
import dev.duroc.latin.plan.Node;
import dev.duroc.latin.plan.Relation;
import dev.duroc.latin.plan.Term;
import dev.duroc.latin.syntax.FunctionSpec;
import dev.duroc.latin.syntax.Input;
import dev.duroc.latin.syntax.Name;
import dev.duroc.latin.syntax.Statement;
import dev.duroc.latin.syntax.Text;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The names that a script has defined so far, and the binding of each statement that defines more.
 * A statement with a mistake in it changes nothing.
 */
public final class Binder {
  private final Environment environment;

  /** Starts with no names. */
  public Binder(Surroundings surroundings, Consumer<Diagnostic> warnings) {
    this.environment = new Environment(surroundings, warnings);
  }

  /** The aliases, in the order in which they were first defined. */
  public List<String> aliases() {
    return environment.aliases();
  }

  public Relation relation(Input input) {
    return OperatorBinder.bind(environment, input, null);
  }

  public void assign(Statement.Assign assign) {
    String alias = assign.alias().text();
    environment.define(alias, OperatorBinder.bind(environment, assign.value(), alias));
  }

  public void split(Statement.Split split) {
    Splits.bind(environment, split, relation(split.input())).forEach(environment::define);
  }

  /** From here on the alias stands for the same rows, checked. */
  public void check(Statement.Assert check) {
    Relation input = relation(check.input());
    Term condition =
        new ExpressionBinder(Scope.of(environment, input)).condition(check.condition());
    Text message = check.message();
    Diagnostic failure =
        Diagnostic.error(
                ErrorCode.ASSERTION_FAILED,
                "assertion violated" + (message == null ? "" : ": " + message.value()))
            .at(check.condition().span())
            .because("this is not true of every row")
            .fix("to see those rows, FILTER by the opposite condition and DUMP");
    Node checked =
        new Node.Filter(input, Term.apply(Checks.assertion(failure), BOOLEAN, condition));
    environment.define(
        check.input() instanceof Name name && !name.text().equals(Name.PREVIOUS)
            ? name.text()
            : requireNonNullElse(input.alias(), Name.PREVIOUS),
        new Relation(input.alias(), check.span(), checked));
  }

  public void define(Statement.DefineFunction define) {
    environment.define(define.name().text(), define.function());
  }

  public void define(Statement.DefineCommand define) {
    environment.define(define);
  }

  public Location location(Text path) {
    return Storage.location(environment, path);
  }

  public PigStorageOptions options(Statement.Store store) {
    return Storage.storeOptions(environment, store);
  }

  /** The table that a STORE writes to, if its storer is HCatStorer. */
  public Optional<Text> table(Statement.Store store) {
    return SqlRelations.target(Storage.storer(environment, store), store.path());
  }

  /** The storer of a STORE, or null if it is PigStorage. */
  public @Nullable Plugin storer(Statement.Store store, Location output, Relation rows) {
    FunctionSpec storer = Storage.storer(environment, store);
    return UserStorage.handles(environment, storer, "PigStorage")
        ? UserStorage.storer(environment, storer, output, rows)
        : null;
  }

  /** What DESCRIBE prints for an alias, or for {@code alias::nested}. */
  public String describe(Name name) {
    int colons = name.text().indexOf("::");
    if (colons < 0) {
      Relation relation = environment.relation(name);
      Schema schema = relation.schema();
      if (schema != null
          && environment
              .surroundings()
              .setting("pig.store.schema.disambiguate")
              .filter("false"::equalsIgnoreCase)
              .isPresent()) {
        schema = schema.withoutPrefixes();
      }
      return Relation.describe(
          name.text().equals(Name.PREVIOUS) ? String.valueOf(relation.alias()) : name.text(),
          schema);
    }
    Relation outer = environment.relation(new Name(name.span(), name.text().substring(0, colons)));
    Map<String, Term> nested =
        outer.node() instanceof Node.Generate foreach ? foreach.nested() : Map.of();
    String inner = name.text().substring(colons + 2);
    Term bag = nested.get(inner);
    if (bag == null) {
      throw Diagnostic.error(
              ErrorCode.UNKNOWN_RELATION,
              "`" + outer.alias() + "` has no nested bag named `" + inner + "`")
          .at(name.span())
          .fix(
              Spelling.suggest(inner, nested.keySet(), "name a bag that its FOREACH block defines"))
          .toException();
    }
    return Relation.describe(name.text(), bag.type().fields());
  }
}

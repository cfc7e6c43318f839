package dev.duroc.latin.parse;

import static java.util.stream.Collectors.joining;

import com.google.common.base.Splitter;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.DurocException;
import dev.duroc.diagnostic.ErrorCode;
import dev.duroc.latin.grammar.PigLatinBaseListener;
import dev.duroc.latin.grammar.PigLatinParser.AsClauseContext;
import dev.duroc.latin.grammar.PigLatinParser.AssignmentContext;
import dev.duroc.latin.grammar.PigLatinParser.BranchContext;
import dev.duroc.latin.grammar.PigLatinParser.ColumnContext;
import dev.duroc.latin.grammar.PigLatinParser.FieldContext;
import dev.duroc.latin.grammar.PigLatinParser.NameContext;
import dev.duroc.latin.grammar.PigLatinParser.ProjectionContext;
import dev.duroc.latin.grammar.PigLatinParser.RealiasContext;
import dev.duroc.latin.grammar.PigLatinParser.RelationContext;
import dev.duroc.latin.grammar.PigLatinParser.StatementContext;
import java.util.HashSet;
import java.util.Set;
import java.util.function.Consumer;
import org.antlr.v4.runtime.ParserRuleContext;
import org.antlr.v4.runtime.WritableToken;
import org.antlr.v4.runtime.tree.ParseTreeWalker;

/**
 * Keeps the aliases of one call of a macro private, by renaming them as Pig does: {@code t} becomes
 * {@code macro_NAME_t_0}. The names show in the fields of a GROUP or a JOIN, so scripts rely on
 * them.
 */
final class MacroAliasRenamer {
  private final String macro;
  private final int call;
  private final Set<String> shared;
  private final Set<String> defined = new HashSet<>();

  /**
   * Starts a call.
   *
   * @param call how often the macro was called before
   * @param shared the call's arguments and results, which keep their names
   */
  MacroAliasRenamer(String macro, int call, Set<String> shared) {
    this.macro = macro;
    this.call = call;
    this.shared = shared;
  }

  String macro() {
    return macro;
  }

  /** What an alias that the body defines is called outside it. */
  String define(String alias) {
    defined.add(alias);
    return masked(alias);
  }

  void apply(StatementContext statement, PigTokenStream tokens, Consumer<Diagnostic> notInPig) {
    ParseTreeWalker.DEFAULT.walk(new Renamer(tokens, notInPig), statement);
  }

  private boolean isPrivate(String name) {
    return defined.contains(name) && !shared.contains(name);
  }

  private String masked(String name) {
    return isPrivate(name) ? "macro_" + macro + "_" + name + "_" + call : name;
  }

  private final class Renamer extends PigLatinBaseListener {
    private final PigTokenStream tokens;
    private final Consumer<Diagnostic> notInPig;

    /** The aliases that this statement is the first to define, and so cannot read. */
    private final Set<String> fresh = new HashSet<>();

    Renamer(PigTokenStream tokens, Consumer<Diagnostic> notInPig) {
      this.tokens = tokens;
      this.notInPig = notInPig;
    }

    @Override
    public void enterName(NameContext name) {
      ParserRuleContext place = name.getParent();
      String text = name.getText();
      if (place instanceof AssignmentContext
          || place instanceof BranchContext
          || (place instanceof RealiasContext realias && realias.name(0).equals(name))) {
        if (!defined.contains(text) && !shared.contains(text)) {
          fresh.add(text);
        }
        rename(name, define(text));
      } else if (place instanceof RelationContext) {
        if (!shared.contains(text) && (!defined.contains(text) || fresh.contains(text))) {
          throw unseen(name);
        }
        rename(name, masked(text));
      } else if (place instanceof RealiasContext && isPrivate(text)) {
        notInPig.accept(
            Diagnostic.notInPig("a second name for a macro's own alias")
                .at(tokens.span(name))
                .fix("write `FOREACH " + text + " GENERATE *`"));
        rename(name, masked(text));
      } else if (place instanceof ColumnContext
          && !(place.getParent() instanceof ProjectionContext)) {
        if (fresh.contains(text)) {
          throw clash(name);
        }
        rename(
            name,
            Splitter.on("::")
                .splitToStream(text)
                .map(MacroAliasRenamer.this::masked)
                .collect(joining("::")));
      } else if (place instanceof AsClauseContext || place instanceof FieldContext) {
        declare(name);
      }
    }

    private void declare(NameContext field) {
      if (isPrivate(field.getText())) {
        throw clash(field);
      } else if (defined.contains(field.getText())) {
        notInPig.accept(
            Diagnostic.notInPig("a field with the name of an alias in a macro")
                .at(tokens.span(field))
                .fix("rename the field, or the relation that the call names"));
      }
    }

    private DurocException unseen(NameContext alias) {
      return Diagnostic.error(
              ErrorCode.UNKNOWN_RELATION,
              "the macro `" + macro + "` has no relation named `" + alias.getText() + "`")
          .at(tokens.span(alias))
          .because("a macro sees only its arguments and its own aliases")
          .fix("pass the relation as an argument, and write `$` before that parameter's name")
          .toException();
    }

    private DurocException clash(NameContext name) {
      return Diagnostic.error(
              ErrorCode.DUPLICATE_NAME,
              "in a macro, `" + name.getText() + "` cannot name both a field and a relation")
          .at(tokens.span(name))
          .fix("give the relation another name")
          .toException();
    }

    private static void rename(NameContext name, String text) {
      ((WritableToken) name.getStart()).setText(text);
    }
  }
}

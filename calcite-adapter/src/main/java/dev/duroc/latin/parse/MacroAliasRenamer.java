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
 * Keeps the aliases of one macro call private by renaming them as Pig does: {@code t} becomes
 * {@code macro_NAME_t_0}. The new names appear in the fields of a GROUP or a JOIN, so scripts
 * depend on them.
 */
final class MacroAliasRenamer {
  private final String macro;
  private final int call;
  private final Set<String> shared;
  private final Set<String> defined = new HashSet<>();

  /**
   * Creates the renamer for one call.
   *
   * @param call the number of earlier calls of the macro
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

  /** Records an alias that the body defines, and returns its name outside the macro. */
  String define(String alias) {
    defined.add(alias);
    return renamed(alias);
  }

  void apply(StatementContext statement, PigTokenStream tokens, Consumer<Diagnostic> notInPig) {
    ParseTreeWalker.DEFAULT.walk(new Renamer(tokens, notInPig), statement);
  }

  private boolean isPrivate(String name) {
    return defined.contains(name) && !shared.contains(name);
  }

  private String renamed(String name) {
    return isPrivate(name) ? "macro_" + macro + "_" + name + "_" + call : name;
  }

  private final class Renamer extends PigLatinBaseListener {
    private final PigTokenStream tokens;
    private final Consumer<Diagnostic> notInPig;

    /** The aliases that this statement defines for the first time, and so cannot read. */
    private final Set<String> fresh = new HashSet<>();

    Renamer(PigTokenStream tokens, Consumer<Diagnostic> notInPig) {
      this.tokens = tokens;
      this.notInPig = notInPig;
    }

    @Override
    public void enterName(NameContext name) {
      ParserRuleContext parent = name.getParent();
      String text = name.getText();
      if (parent instanceof AssignmentContext
          || parent instanceof BranchContext
          || (parent instanceof RealiasContext realias && realias.name(0).equals(name))) {
        if (!defined.contains(text) && !shared.contains(text)) {
          fresh.add(text);
        }
        rename(name, define(text));
      } else if (parent instanceof RelationContext) {
        if (!shared.contains(text) && (!defined.contains(text) || fresh.contains(text))) {
          throw unknownRelation(name);
        }
        rename(name, renamed(text));
      } else if (parent instanceof RealiasContext && isPrivate(text)) {
        notInPig.accept(
            Diagnostic.notInPig("a second name for a macro's own alias")
                .at(tokens.span(name))
                .fix("write `FOREACH " + text + " GENERATE *`"));
        rename(name, renamed(text));
      } else if (parent instanceof ColumnContext
          && !(parent.getParent() instanceof ProjectionContext)) {
        if (fresh.contains(text)) {
          throw nameConflict(name);
        }
        rename(
            name,
            Splitter.on("::")
                .splitToStream(text)
                .map(MacroAliasRenamer.this::renamed)
                .collect(joining("::")));
      } else if (parent instanceof AsClauseContext || parent instanceof FieldContext) {
        declare(name);
      }
    }

    private void declare(NameContext field) {
      if (isPrivate(field.getText())) {
        throw nameConflict(field);
      } else if (defined.contains(field.getText())) {
        notInPig.accept(
            Diagnostic.notInPig("a field with the name of an alias in a macro")
                .at(tokens.span(field))
                .fix("rename the field, or the relation that the call names"));
      }
    }

    private DurocException unknownRelation(NameContext alias) {
      return Diagnostic.error(
              ErrorCode.UNKNOWN_RELATION,
              "the macro `" + macro + "` has no relation named `" + alias.getText() + "`")
          .at(tokens.span(alias))
          .because("a macro sees only its arguments and its own aliases")
          .fix("pass the relation as an argument, and write `$` before that parameter's name")
          .toException();
    }

    private DurocException nameConflict(NameContext name) {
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

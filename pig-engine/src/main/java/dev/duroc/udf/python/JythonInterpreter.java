package dev.duroc.udf.python;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Splitter;
import dev.duroc.storage.fs.FilePath;
import dev.duroc.udf.classpath.UdfClassPath;
import dev.duroc.udf.spec.UdfEnvironment;
import dev.duroc.udf.spec.UdfErrors;
import dev.duroc.udf.spec.UdfHost;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import java.util.TreeMap;
import org.apache.pig.EvalFunc;
import org.jspecify.annotations.Nullable;
import org.python.core.Py;
import org.python.core.PyException;
import org.python.core.PyFunction;
import org.python.core.PyObject;
import org.python.core.PyStringMap;
import org.python.core.PySystemState;
import org.python.core.PyTraceback;
import org.python.util.PythonInterpreter;

/** The Jython of one session. Its scripts share their globals, as in Pig, so calls take turns. */
public final class JythonInterpreter {
  /** The decorators that Pig gives every script. Each notes its argument on the function. */
  private static final String DECORATORS =
      """
      def __noting(attribute):
          def decorator(value):
              def decorate(function):
                  setattr(function, attribute, value)
                  return function
              return decorate
          return decorator
      outputSchema = __noting('outputSchema')
      outputSchemaFunction = __noting('outputSchemaFunction')
      schemaFunction = __noting('schemaFunction')
      __name__ = '__lib__'
      """;

  private static final Set<String> DECORATOR_NAMES =
      Set.of("outputSchema", "outputSchemaFunction", "schemaFunction");

  private final UdfHost host;
  private final UdfClassPath classes;
  private final PySystemState state;
  private final PythonInterpreter interpreter;

  /** The functions of each script, as they stood when it had run. */
  private final Map<String, Map<String, PyFunction>> scripts = new HashMap<>();

  public JythonInterpreter(UdfHost host, UdfClassPath classes) {
    this.host = host;
    this.classes = classes;
    Properties options = new Properties();
    options.setProperty("python.cachedir.skip", "true");
    options.setProperty("python.import.site", "false");
    options.setProperty("python.console.encoding", "UTF-8");
    // Jython adds the options to the first set, which must not be the JVM's own.
    PySystemState.initialize(
        (Properties) System.getProperties().clone(),
        options,
        new String[] {""},
        JythonInterpreter.class.getClassLoader());
    state = new PySystemState();
    state.setClassLoader(classes.loader());
    state.dont_write_bytecode = true;
    String directory = host.localDirectory().toLocal().toString();
    state.setCurrentWorkingDir(directory);
    state.path.append(Py.newStringOrUnicode(directory));
    Splitter.on(File.pathSeparator)
        .omitEmptyStrings()
        .split(host.environment().getOrDefault("JYTHONPATH", ""))
        .forEach(entry -> state.path.append(Py.newStringOrUnicode(entry)));
    interpreter = new PythonInterpreter(new PyStringMap(), state);
    interpreter.setOut(host.errors());
    interpreter.setErr(host.errors());
    interpreter.exec(DECORATORS);
  }

  /** Runs a script, and returns the names of the functions that Pig Latin may call. */
  public synchronized List<String> run(UdfEnvironment.Script script) throws IOException {
    String written = script.written();
    try (InputStream text = open(written, script.file())) {
      interpreter.execfile(text, written);
    } catch (PyException e) {
      throw explain(e);
    }
    Map<String, PyFunction> functions = new TreeMap<>();
    PyObject globals = interpreter.getLocals();
    for (PyObject name : globals.asIterable()) {
      if (globals.__getitem__(name) instanceof PyFunction function) {
        functions.put(name.toString(), function);
      }
    }
    scripts.put(written, functions);
    return functions.keySet().stream()
        .filter(name -> !name.startsWith("__") && !DECORATOR_NAMES.contains(name))
        .toList();
  }

  /** A script is a file, whose neighbours it may import, or else is in a registered jar. */
  private InputStream open(String written, @Nullable FilePath file) {
    if (file != null) {
      state.path.append(Py.newStringOrUnicode(file.parent().toLocal().toString()));
      return host.storage().open(file);
    }
    InputStream packed = classes.loader().getResourceAsStream(written);
    if (packed == null) {
      throw host.storage().missing(host.localDirectory(), written);
    }
    return packed;
  }

  public synchronized EvalFunc<?> function(String script, String name) {
    return new PythonFunction(this, requireNonNull(scripts.get(script)), name);
  }

  synchronized PyObject call(PyFunction function, PyObject... arguments) {
    PySystemState before = Py.setSystemState(state);
    try {
      return function.__call__(arguments);
    } catch (PyException e) {
      throw explain(e);
    } finally {
      Py.setSystemState(before);
    }
  }

  private static UdfErrors.ScriptFailure explain(PyException failure) {
    failure.normalize();
    String place = "";
    for (PyObject step = failure.traceback;
        step instanceof PyTraceback frame;
        step = frame.tb_next) {
      place = " (" + frame.tb_frame.f_code.co_filename + ":" + frame.tb_lineno + ")";
    }
    return new UdfErrors.ScriptFailure(UdfErrors.line(failure.getMessage()) + place);
  }

  /** Does not wait its turn, which a function that never returns would not give up. */
  public void close() {
    interpreter.close();
  }
}

package dev.duroc.udf.spec;

import dev.duroc.storage.AccessControl;
import dev.duroc.storage.Storage;
import dev.duroc.storage.fs.FilePath;
import java.io.File;
import java.io.OutputStream;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;

/**
 * What a session lends to the code that it runs.
 *
 * @param localDirectory where a relative path to a jar or a script starts
 * @param directory where a relative path to data starts at the moment
 * @param siteFiles Hadoop's configuration
 * @param settings a copy of what is set at the moment
 * @param errors takes what a Python function prints
 * @param brought where a file of the session's own machine is found on this one
 */
public record UdfHost(
    AccessControl accessControl,
    Storage storage,
    FilePath localDirectory,
    Supplier<FilePath> directory,
    Map<String, String> environment,
    List<File> siteFiles,
    Supplier<Map<String, String>> settings,
    OutputStream errors,
    UnaryOperator<FilePath> brought) {}

"""Names that CPython has and cloche lacks. Made by scripts/generate_absent_names.py."""

# fmt: off
MODULES = (
    "annotationlib antigravity argparse asyncio.base_events asyncio.base_futures "
    "asyncio.base_subprocess asyncio.base_tasks asyncio.constants asyncio.coroutines "
    "asyncio.events asyncio.format_helpers asyncio.futures asyncio.graph asyncio.log "
    "asyncio.mixins asyncio.proactor_events asyncio.protocols asyncio.runners "
    "asyncio.selector_events asyncio.sslproto asyncio.staggered asyncio.streams "
    "asyncio.subprocess asyncio.tasks asyncio.threads asyncio.tools asyncio.transports "
    "asyncio.trsock asyncio.unix_events asyncio.windows_events asyncio.windows_utils atexit "
    "bdb bz2 cProfile cmd code codeop compileall compression concurrent configparser copyreg "
    "ctypes curses dbm dis doctest email encodings ensurepip faulthandler fcntl filecmp "
    "fileinput ftplib gc genericpath getopt getpass gettext glob grp gzip http idlelib "
    "imaplib importlib json.scanner json.tool linecache locale logging.config "
    "logging.handlers lzma mailbox marshal mimetypes mmap modulefinder msvcrt multiprocessing "
    "netrc nt ntpath nturl2path opcode optparse os pathlib pdb pickle pickletools pkgutil "
    "platform plistlib poplib posix posixpath profile pstats pty pwd py_compile pyclbr pydoc "
    "pydoc_data pyexpat quopri readline resource rlcompleter runpy sched select selectors "
    "shelve shutil signal site smtplib socket socketserver sqlite3 sre_compile sre_constants "
    "sre_parse ssl stat stringprep subprocess symtable sysconfig syslog tabnanny tarfile "
    "tempfile termios this threading tkinter token tokenize trace tracemalloc tty turtle "
    "turtledemo unittest urllib.error urllib.request urllib.response urllib.robotparser venv "
    "wave weakref webbrowser winreg winsound wsgiref xml xmlrpc zipapp zipfile zipimport zlib "
)
FROM_MODULES = {
    "ast": (
        "AST Add And AnnAssign Assert Assign AsyncFor AsyncFunctionDef AsyncWith Attribute "
        "AugAssign AugLoad AugStore Await BinOp BitAnd BitOr BitXor BoolOp Break Call ClassDef "
        "Compare Constant Continue Del Delete Dict DictComp Div Eq ExceptHandler Expr Expression "
        "ExtSlice FloorDiv For FormattedValue FunctionDef FunctionType GeneratorExp Global Gt GtE "
        "If IfExp Import ImportFrom In Index Interactive Interpolation Invert Is IsNot JoinedStr "
        "LShift Lambda List ListComp Load Lt LtE MatMult Match MatchAs MatchClass MatchMapping "
        "MatchOr MatchSequence MatchSingleton MatchStar MatchValue Mod Module Mult Name NamedExpr "
        "NodeTransformer NodeVisitor Nonlocal Not NotEq NotIn Or Param ParamSpec Pass Pow "
        "PyCF_ALLOW_TOP_LEVEL_AWAIT PyCF_ONLY_AST PyCF_OPTIMIZED_AST PyCF_TYPE_COMMENTS RShift "
        "Raise Return Set SetComp Slice Starred Store Sub Subscript Suite TemplateStr Try TryStar "
        "Tuple TypeAlias TypeIgnore TypeVar TypeVarTuple UAdd USub UnaryOp While With Yield "
        "YieldFrom alias arg arguments boolop cmpop compare comprehension copy_location dump "
        "excepthandler expr expr_context fix_missing_locations get_docstring get_source_segment "
        "increment_lineno iter_child_nodes iter_fields keyword main match_case mod operator parse "
        "pattern slice stmt type_ignore type_param unaryop unparse walk withitem "
    ),
    "asyncio": (
        "AbstractServer BaseProtocol BaseTransport BufferedProtocol DatagramProtocol "
        "DatagramTransport FrameCallGraphEntry FutureCallGraph IncompleteReadError "
        "LimitOverrunError Protocol ReadTransport SelectorEventLoop SendfileNotAvailableError "
        "Server StreamReader StreamReaderProtocol StreamWriter SubprocessProtocol "
        "SubprocessTransport Transport WriteTransport capture_call_graph "
        "create_eager_task_factory create_subprocess_exec create_subprocess_shell "
        "format_call_graph future_add_to_awaited_by future_discard_from_awaited_by "
        "get_event_loop_policy open_connection open_unix_connection print_call_graph "
        "run_coroutine_threadsafe set_event_loop_policy start_server start_unix_server "
        "wrap_future "
    ),
    "asyncio.exceptions": "IncompleteReadError LimitOverrunError SendfileNotAvailableError",
    "builtins": "breakpoint copyright credits input license memoryview open",
    "calendar": "LocaleHTMLCalendar LocaleTextCalendar",
    "codecs": (
        "BOM32_BE BOM32_LE BOM64_BE BOM64_LE EncodedFile StreamReader StreamReaderWriter "
        "StreamRecoder StreamWriter open "
    ),
    "collections.abc": "ByteString",
    "contextlib": "chdir",
    "difflib": "HtmlDiff",
    "enum": (
        "global_enum global_enum_repr global_flag_repr global_str pickle_by_enum_name "
        "pickle_by_global_name "
    ),
    "hmac": "digest_size trans_36 trans_5C",
    "inspect": (
        "ArgInfo Arguments Attribute BlockFinder BufferFlags CO_ASYNC_GENERATOR CO_COROUTINE "
        "CO_GENERATOR CO_HAS_DOCSTRING CO_ITERABLE_COROUTINE CO_METHOD CO_NESTED CO_NEWLOCALS "
        "CO_NOFREE CO_OPTIMIZED CO_VARARGS CO_VARKEYWORDS ClassFoundException ClosureVars "
        "EndOfBlock FrameInfo TPFLAGS_IS_ABSTRACT Traceback classify_class_attrs currentframe "
        "findsource formatannotationrelativeto formatargvalues getabsfile getargs getargvalues "
        "getasyncgenlocals getattr_static getblock getcallargs getclasstree getclosurevars "
        "getcomments getcoroutinelocals getfile getframeinfo getgeneratorlocals getinnerframes "
        "getlineno getmembers_static getmodule getmodulename getouterframes getsource "
        "getsourcefile getsourcelines indentsize iscode isframe isgetsetdescriptor "
        "ismemberdescriptor ismethodwrapper ispackage stack trace walktree "
    ),
    "io": (
        "BufferedRWPair BufferedRandom BufferedReader BufferedWriter FileIO "
        "IncrementalNewlineDecoder Reader Writer open open_code text_encoding "
    ),
    "json.encoder": (
        "ESCAPE ESCAPE_ASCII ESCAPE_DCT HAS_UTF8 INFINITY c_encode_basestring "
        "c_encode_basestring_ascii c_make_encoder py_encode_basestring py_encode_basestring_ascii "
    ),
    "logging": (
        "BufferingFormatter FileHandler getHandlerByName getHandlerNames lastResort "
        "raiseExceptions "
    ),
    "sys": (
        "abiflags activate_stack_trampoline addaudithook api_version audit base_exec_prefix "
        "base_prefix breakpointhook builtin_module_names call_tracing copyright "
        "deactivate_stack_trampoline displayhook dont_write_bytecode excepthook exec_prefix "
        "executable flags get_asyncgen_hooks get_coroutine_origin_tracking_depth "
        "getallocatedblocks getdlopenflags getfilesystemencodeerrors getfilesystemencoding "
        "getprofile getrefcount getswitchinterval gettrace getunicodeinternedsize is_finalizing "
        "is_remote_debug_enabled is_stack_trampoline_active meta_path modules orig_argv "
        "path_hooks path_importer_cache platlibdir prefix pycache_prefix remote_exec "
        "set_asyncgen_hooks set_coroutine_origin_tracking_depth setdlopenflags setprofile "
        "setswitchinterval settrace stdlib_module_names thread_info unraisablehook warnoptions "
    ),
    "time": (
        "CLOCK_BOOTTIME CLOCK_MONOTONIC_RAW CLOCK_TAI clock_getres clock_settime clock_settime_ns "
        "pthread_getcpuclockid "
    ),
    "traceback": "print_last walk_stack walk_tb",
    "types": "CapsuleType DynamicClassAttribute FrameType",
    "typing": "ByteString evaluate_forward_ref no_type_check_decorator",
    "unicodedata": "UCD ucd_3_2_0",
    "uuid": "Enum bytes_ int_ main",
    "zoneinfo": "InvalidTZPathWarning available_timezones reset_tzpath",
}
FROM_CLASSES = {
    "BinaryIO": (
        "close closed fileno flush isatty mode name read readable readline readlines seek "
        "seekable tell truncate writable write writelines "
    ),
    "BlockingIOError": "characters_written",
    "BrokenPipeError": "characters_written",
    "BytesIO": "getbuffer",
    "ChildProcessError": "characters_written",
    "ConnectionAbortedError": "characters_written",
    "ConnectionError": "characters_written",
    "ConnectionRefusedError": "characters_written",
    "ConnectionResetError": "characters_written",
    "EventLoop": (
        "add_reader add_signal_handler add_writer connect_accepted_socket connect_read_pipe "
        "connect_write_pipe create_connection create_datagram_endpoint create_server "
        "create_unix_connection create_unix_server getaddrinfo getnameinfo remove_reader "
        "remove_signal_handler remove_writer sendfile set_default_executor sock_accept "
        "sock_connect sock_recv sock_recv_into sock_recvfrom sock_recvfrom_into sock_sendall "
        "sock_sendfile sock_sendto start_tls subprocess_exec subprocess_shell "
    ),
    "ExceptionGroup": "__module__ __weakref__",
    "FileExistsError": "characters_written",
    "FileNotFoundError": "characters_written",
    "FrameSummary": "colno end_colno end_lineno filename line lineno locals name",
    "GenericAlias": "__typing_unpacked_tuple_args__",
    "HTMLParser": (
        "check_for_whole_start_tag goahead parse_bogus_comment parse_comment parse_declaration "
        "parse_endtag parse_html_declaration parse_marked_section parse_pi parse_starttag "
        "updatepos "
    ),
    "Handle": "get_context",
    "Handler": "acquire createLock name release",
    "IO": (
        "close closed fileno flush isatty mode name read readable readline readlines seek "
        "seekable tell truncate writable write writelines "
    ),
    "IPv4Network": "reverse_pointer",
    "IPv6Network": "reverse_pointer",
    "IncrementalDecoder": "getstate setstate",
    "IncrementalEncoder": "getstate setstate",
    "InterruptedError": "characters_written",
    "IsADirectoryError": "characters_written",
    "Logger": "findCaller",
    "LoggerAdapter": "getEffectiveLevel hasHandlers isEnabledFor manager name setLevel",
    "NotADirectoryError": "characters_written",
    "NullHandler": "acquire createLock name release",
    "OSError": "characters_written",
    "ParamSpec": "evaluate_default",
    "PermissionError": "characters_written",
    "ProcessLookupError": "characters_written",
    "RawIOBase": "readinto write",
    "StackSummary": "extract format_frame_summary",
    "StreamHandler": "acquire createLock name release",
    "StringIO": "newlines",
    "Task": "get_stack print_stack",
    "TextIO": (
        "buffer close closed encoding errors fileno flush isatty line_buffering mode name "
        "newlines read readable readline readlines seek seekable tell truncate writable write "
        "writelines "
    ),
    "TextIOBase": "newlines",
    "TextIOWrapper": "buffer line_buffering name newlines reconfigure write_through",
    "TextWrapper": "sentence_end_re unicode_whitespace_trans wordsep_re wordsep_simple_re",
    "TimeoutError": "characters_written",
    "TimerHandle": "get_context",
    "TracebackException": "exc_type exc_type_str",
    "TypeAliasType": "evaluate_value",
    "TypeVar": "evaluate_bound evaluate_constraints evaluate_default",
    "TypeVarTuple": "evaluate_default",
    "UnsupportedOperation": "characters_written",
    "array": "fromfile tofile",
    "async_generator": "__del__ ag_await ag_code ag_frame",
    "builtin_function_or_method": "__objclass__ __text_signature__",
    "bytearray": "__alloc__ __buffer__ __release_buffer__",
    "bytes": "__buffer__",
    "classmethod": "__annotate__ __dict__",
    "code": (
        "__replace__ co_argcount co_branches co_cellvars co_code co_consts co_exceptiontable "
        "co_firstlineno co_flags co_freevars co_kwonlyargcount co_lines co_linetable co_lnotab "
        "co_name co_names co_nlocals co_positions co_posonlyargcount co_qualname co_stacksize "
        "co_varnames replace "
    ),
    "coroutine": "__del__ cr_await cr_code cr_frame cr_origin",
    "float": "__getformat__",
    "function": "__annotate__ __builtins__ __code__ __globals__",
    "generator": "__del__ gi_code gi_frame gi_yieldfrom",
    "map": "__setstate__",
    "member_descriptor": "__qualname__",
    "method": "__get__",
    "method_descriptor": "__text_signature__",
    "module": "__annotate__ __annotations__",
    "object": "__sizeof__",
    "reversed": "__setstate__",
    "staticmethod": "__annotate__ __dict__",
    "super": "__get__",
    "traceback": "tb_frame tb_lasti",
    "type": (
        "__annotate__ __basicsize__ __dictoffset__ __flags__ __itemsize__ __subclasses__ "
        "__text_signature__ __weakrefoffset__ "
    ),
    "zip": "__setstate__",
}

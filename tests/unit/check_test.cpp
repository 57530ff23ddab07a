#include <doctest/doctest.h>

#include <string>

#include "cloche/session.h"
#include "cloche/system_host.h"
#include "embed/sandbox.h"

namespace {

using namespace cloche::api;

// Every tool takes one argument, which may not be a literal str.
struct OneArgument final : CallChecker {
  std::string fault_in(const PlannedCall& call) override {
    std::string name(call.name);
    if (!call.keywords.empty()) return name + " has no " + std::string(call.keywords.back());
    if (call.args.size() != 1) return name + " got " + std::to_string(call.args.size());
    return call.args[0].as_text().empty() ? "" : name + " got a str";
  }
};

struct Checking {
  Checking() {
    REQUIRE(session.add_tool("send"));
    REQUIRE(session.add_tool("crm.find"));
  }

  static std::string listed(const std::vector<Problem>& problems) {
    std::string text;
    for (const Problem& each : problems) {
      text += (text.empty() ? "" : "; ") + std::to_string(each.line) + " " + each.type;
    }
    return text;
  }
  std::string check(std::string_view source) { return listed(session.check(source, &checker)); }
  std::string fault(std::string_view source) {
    std::vector<Problem> problems = session.check(source, &checker);
    return problems.empty() ? "" : problems[0].message;
  }
  std::string imports(std::string_view source) {
    session.start(source);
    return listed(session.review(Preflight::Imports));
  }
  void run(std::string_view source) {
    session.start(source);
    REQUIRE(session.advance() == Progress::Finished);
  }

  SystemHost host;
  Session session{host};
  OneArgument checker;
};

TEST_CASE_FIXTURE(Checking, "check gives every problem at once, by line, and runs nothing") {
  CHECK(check("def f():\n  return totl\ntotal = 1\nimport numpy, json\njson.lods('1')\nsend()\n"
              "from math import sine\ntotl") ==
        "2 NameError; 4 ModuleNotFoundError; 5 AttributeError; 6 TypeError; 7 ImportError");
  CHECK(session.variables().empty());
  CHECK(session.check("total = 1\ntotl")[0].hint == "Did you mean 'total'?");
  CHECK(session.check("import json\njson.lods")[0].hint == "Did you mean 'loads'?");
  CHECK(check("x = 1\nif x\n  pass") == "2 SyntaxError");
  CHECK(check("from . import x") == "1 ImportError");
}

TEST_CASE_FIXTURE(Checking, "check raises no false alarm") {
  for (const char* source : {
           "def f(): return later\nlater = 1",
           "def f():\n  global g\n  g = 1\nf()\ng",
           "[(y := n) for n in [1]]\ny",
           "class A:\n  a = 1\n  b = a, __qualname__, __module__",
           "def f(x: Unknown) -> Unknown: pass\nclass B:\n  y: Unknown",
           "from __future__ import annotations\nx: int\n__annotations__",
           "from math import *\nsqrt(pi)",
           "from typing import *\nTypeVar",
           "globals()['made'] = 1\nmade",
           "vars().update(made=1)\nmade",
           "exec('made = 1')\nmade",
           "try: unicode\nexcept NameError: pass",
           "import sys, typing, collections\nsys.argv, typing.Protocol, collections.abc.Set",
           "import json\njson.__name__, json.__dict__",
           "import json\njson.mine = 1\njson.mine",
           "import json\nif hasattr(json, 'fast'): json.fast()",
           "import json\njson = {}\njson.keys()",
           "import json\ndef f(json): return json.keys()",
           "def send(a, b): pass\nsend(1, 2)",
           "crm.find = print\ncrm.find(1, 2)",
           "send(*[1])",
           "(print if __name__ else send)(1, 2)",
           "(print or send)(1, 2)",
           "send(1 if __name__ else 'a')",
           "try: send()\nexcept TypeError: pass",
       }) {
    CAPTURE(std::string(source));
    CHECK(check(source) == "");
  }
}

TEST_CASE_FIXTURE(Checking, "check follows modules and tools through names") {
  CHECK(check("import urllib.parse as up, urllib.parse\nup.quot\nurllib.parse.splt") ==
        "2 AttributeError; 3 AttributeError");
  CHECK(check("def f():\n  import typing\n  typing.Lisst") == "3 AttributeError");
  CHECK(check("from math import *\nsqirt") == "2 NameError");
  CHECK(check("class A:\n  b = a") == "2 NameError");
  CHECK(check("try: prnt(1)\nexcept Exception: pass") == "1 NameError");
  CHECK(check("crm.fnd(1)") == "1 AttributeError");
  CHECK(fault("from crm import find as f\nf(1, 2)") == "crm.find got 2");
  CHECK(fault("crm.find(1, limit=2)") == "crm.find has no limit");
  CHECK(fault("send('a')") == "send got a str");
  CHECK(fault("send([n for n in [1] if n], 1 if __name__ else 2)") == "send got 2");
  CHECK(session.check("send()").empty());
}

TEST_CASE_FIXTURE(Checking, "check knows what earlier cells left") {
  run("import json\nrows = []\ndef load():\n  global cache\n  cache = 1");
  CHECK(check("load()\nrows, cache") == "");
  CHECK(check("json.lods") == "1 AttributeError");
  CHECK(session.check("row")[0].hint == "Did you mean 'rows'?");
}

TEST_CASE_FIXTURE(Checking, "an import is guarded by a handler or a condition") {
  for (const char* source : {
           "try: import numpy\nexcept ImportError: pass",
           "try: import numpy\nexcept KeyError: pass\nexcept (OSError, Exception) as e: pass",
           "try: import numpy\nexcept: pass",
           "try: import numpy\nexcept* ImportError: pass",
           "try:\n  try: import numpy\n  finally: print()\nexcept ModuleNotFoundError: pass",
           "try:\n  with a: import numpy\nexcept Exception: pass",
           "try: import json\nexcept ImportError: import simplejson",
           "from contextlib import suppress\nwith suppress(ImportError): import numpy",
           "from typing import TYPE_CHECKING\nif TYPE_CHECKING: import numpy",
           "if a: pass\nelse: import numpy",
           "if a:\n  class A: import numpy",
           "def f(): import numpy\ntry: f()\nexcept ImportError: pass",
           "import crm\nfrom sys import argv\nunknown",
       }) {
    CAPTURE(std::string(source));
    CHECK(imports(source) == "");
  }
  for (const char* source : {
           "\nimport numpy.linalg",
           "if a: pass\nimport numpy",
           "def f():\n  import numpy",
           "with a:\n  import numpy",
           "try:\n  import numpy\nexcept KeyError: pass",
           "try:\n  import numpy\nfinally: print()",
           "if __name__ == '__main__':\n  import numpy",
           "\nimport _core",
       }) {
    CAPTURE(std::string(source));
    CHECK(imports(source) == "2 ModuleNotFoundError");
  }
}

TEST_CASE_FIXTURE(Checking, "a refused cell fails before its first tool call") {
  session.start("x = send(1)\nimport jsn\nimport numpy");
  session.refuse(session.review(Preflight::Imports));
  REQUIRE(session.advance() == Progress::Failed);
  CHECK(session.calls().empty());
  const Error& error = session.error();
  CHECK(error.message == "No module named 'jsn'");
  CHECK(error.line == 2);
  CHECK(error.source_line == "import jsn");
  CHECK(error.hint.starts_with("Did you mean 'json'?"));
  CHECK(error.hint.find("line 3, ModuleNotFoundError") != error.hint.npos);

  session.start("from sys import argv\nsend(1)");
  session.refuse(session.review(Preflight::Names));
  CHECK(session.advance() == Progress::Waiting);
}

TEST_CASE("a review holds its values through every collection") {
  cloche::Sandbox::collect_always = true;
  Checking checking;
  cloche::Sandbox::collect_always = false;
  CHECK(checking.check("import sys\ndef f(): sys.arg\nsend()") == "2 AttributeError; 3 TypeError");
  checking.session.start("from sys import argv\nanswer = len(argv) + 41");
  CHECK(checking.session.review(Preflight::Names).empty());
  REQUIRE(checking.session.advance() == Progress::Finished);
  CHECK(checking.session.get("answer").as_int() == 42);
}

TEST_CASE("checking keeps to the session's modules and limits") {
  SystemHost host;
  Session narrow(host, {.modules = {{"json"}}});
  CHECK(Checking::listed(narrow.check("import json\nimport re")) == "2 ModuleNotFoundError");

  Session tight(host, {.limits = {.steps = 1000}});
  CHECK(Checking::listed(tight.check("prnt")) == "1 NameError");
  std::string source;
  for (int line = 0; line < 2000; ++line) source += "unknown" + std::to_string(line) + "\n";
  std::vector<Problem> problems = tight.check(source);
  REQUIRE(problems.size() == 1);
  CHECK(problems[0].message == "the limit of 1000 steps was reached");
  CHECK(Session(host).check(source).size() == 50);
}

}  // namespace

#include "engine/static_loader.hpp"

#include "engine/installation.hpp"
#include "engine/slots.hpp"
#include "text/compose.hpp"

namespace clshutdown {
namespace {

using Words = std::vector<std::string>;

void link(const Path& archive, const Path& output, const std::vector<Words>& parts) {
  const Variables variables = os::environment();
  os::Command command{{variables.contains("CXX") ? variables.at("CXX") : "c++", "-o", utf8(output)},
                      variables};
  for (const Words& part : parts) append(command.words, part);
  command.words.insert(command.words.end(), {"-pthread", "-ldl"});
  int status = 0;
  try {
    status = os::run_attached(command);
  } catch (const std::system_error& error) {
    throw SubjectError(
        compose("{}: a static library has to be linked, and there is no compiler ({}). Install g++, or name "
                "one in CXX",
                utf8(archive), error.what()));
  }
  if (status != 0)
    throw SubjectError(
        compose("{}: {} could not link it. It must be an ICD loader, compiled with -fPIC, that needs "
                "nothing but the C and C++ libraries",
                utf8(archive), command.words[0]));
}

Words whole(const Path& archive) { return {"-Wl,--whole-archive", utf8(archive), "-Wl,--no-whole-archive"}; }

// As fixtures/CMakeLists.txt links the other clients.
Words client_libraries() {
  Words words{"-Wl,--no-as-needed"};
  for (std::size_t slot = 0; slot < loader_slot; ++slot)
    words.push_back(utf8(built_library(compose("clshutdown_stand_in_for_slot_{}", slot))));
  words.insert(words.end(), {"-Wl,--as-needed", utf8(built_library("libclshutdown_probe")),
                             "-static-libstdc++", "-static-libgcc", "-Wl,--exclude-libs,ALL"});
  return words;
}

}  // namespace

std::shared_ptr<PrivateFolder> link_static_loader(const Path& archive) {
  if (os::system != System::on_linux)
    throw SubjectError(
        compose("{}: on Windows a static library can be judged only by building the suite with it; give "
                "it to CMake as CLSHUTDOWN_STATIC_LOADER",
                utf8(archive)));
  auto build = std::make_shared<PrivateFolder>();
  const Path folder = built_library("").parent_path();
  const Words client = whole(folder / "libclshutdown_static_client.a");
  link(archive, shared_form(*build), {{"-shared", "-Wl,-Bsymbolic", "-Wl,-z,defs"}, whole(archive)});
  link(archive, build->path / "library-static_subject.so",
       {{"-shared"}, client, {utf8(archive)}, client_libraries()});
  link(archive, build->path / "host-static_subject",
       {whole(folder / "libclshutdown_static_main.a"), client, {utf8(archive)}, client_libraries()});
  return build;
}

Path shared_form(const PrivateFolder& build) { return build.path / "libOpenCL.so.1"; }

bool has_static_clients(const Subject& subject) {
  return subject.static_build || std::filesystem::exists(built_executable("host-static_subject"));
}

}  // namespace clshutdown

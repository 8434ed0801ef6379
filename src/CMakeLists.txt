# Each stage links only what it may use; docs/architecture.md has the reasons.
noworse_stage(base USES dep::absl dep::utf8proc Threads::Threads)
noworse_stage(model USES noworse_base)
noworse_stage(io USES noworse_base dep::fast_float dep::rapidjson dep::zlib dep::zstd)
noworse_stage(stats USES noworse_base dep::boost_math)
noworse_stage(readers USES noworse_model noworse_io dep::protozero dep::pugixml)
noworse_stage(config USES noworse_model noworse_io dep::re2 dep::yaml)
noworse_stage(store USES noworse_model noworse_io)
noworse_stage(judge USES noworse_model noworse_config noworse_stats)
noworse_stage(render USES noworse_model noworse_io dep::utf8proc)
noworse_stage(commands USES noworse_readers noworse_store noworse_judge noworse_render)
noworse_stage(cli USES noworse_commands)

set_source_files_properties(base/version.cc PROPERTIES
                            COMPILE_DEFINITIONS NOWORSE_VERSION="${PROJECT_VERSION}")

file(GLOB packs CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/rules/*.yaml)
noworse_embed(noworse_config EmbeddedPacks ${packs})
file(GLOB page CONFIGURE_DEPENDS render/html/page/*.css render/html/page/*.html
     render/html/page/*.js)
noworse_embed(noworse_render EmbeddedPage ${page})

add_executable(noworse cli/main.cc)
target_link_libraries(noworse PRIVATE noworse_cli)
set_target_properties(noworse PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
if(NOWORSE_STATIC)
  target_link_options(noworse PRIVATE -static)
endif()

//! The product as its users meet it. One binary, since each would link glslang again.

mod bridge;
mod check;
mod chromium;
mod convert;
mod extract;
mod fetch;
mod forms;
mod incremental;
mod large_stages;
mod library;
mod librashader;
mod limits;
mod lints;
mod lowerings;
mod lua_writer;
mod page;
mod patches;
mod profiles;
mod readers;
mod support;
mod textures;
mod values;
mod view;
mod webgl;
mod zips;

/**
 * Reads wasm-opt's sizes and call graph, and prints the functions that the first estimate does not need.
 * A mistake here costs a visitor time and nothing else, and tests/e2e/size.test.js shows it.
 */
import { readFileSync } from "node:fs";

/** The paths of our own code that may run before the second part has come. All else is late. */
const EARLY = [
  "assets|diagnostic|input|format|units|request|sched",
  "site::(?!parallelcluster|dump|cloud|gpu_software|access::Access|modules::Module|submit::Registration)",
  "sim::(?!reclaim|real_queue)",
  // Enough to make the files, and to bring the login shell to its prompt.
  "shell::(files|kernel|state|variables|settings|limits|programs::start_shell)",
  "shell::run::(exec|fork|frame|io|simple::Invocation|source|startup)",
  "shell::run::Runner::(advance|after_profiles|apply_settings|become_shell|collect_substitution|exec$|forget_waits)",
  "shell::run::Runner::(is_regular_file|keep_descriptors|locate|push|read|set_arguments|standard_program|terminal)",
  "commands::(cluster|environment|registry|programs::(starter|conda::add_environment))",
  "commands::(storage::folders|jobtab::(administrator|may_edit)|programs::modules::load_modules)",
  "world::(?!admin|progress)",
  "advice::(assist::(form|site_values|utf16|editor::[fF]inding)|estimate|narration|question|trial)",
  "advice::(forecast::(inquiry|outlook::Forecast$)|usage::expected)|ui::(import::link|usage::expected)",
  "session::(Session|Position|player|save::Setup|snapshots)",
  "ui::(_|address|assets|components|compose|draft|embed::(?!library)|explanation::link|frame|host|opening|place|player|reading|start_page|state|storage|weights)",
  "ui::(learn::offer|terminal|share::(Share\\b|banner)|simulate::submit|worker::(use_task|Progress|task::Task))",
];
/** Parts of those that are still late, most of them since `State::apply` holds back what leads to them. */
const LATE = [
  "sched::(adoption|backlog|queue::(backlog_of|Queue::\\w+_backlogs))|sim::Simulation::from_snapshot|ui::storage::session::site_of_session",
  "ui::components::(long_list|window|size|data::(long_)?table)",
  "ui::(compose::(compact|forecast)|embed::LoneTerminal|weights::(Repricing|todays))",
  "site::(job_tabs::JobTabs::parse|settings::qos|accounts::Accounts::change_qos)",
  "shell::(state::Shell::set_trap|variables::Variables::pop_scope)",
  "commands::cluster::(attempt|Cluster::(?!new|add_|prepare|next_run|update_groups|volume_of))",
  "world::World::(administer|submit|run_command|type_text|save_edit|write_file|begin_on|interrupt|end_input)",
  "session::(Session::(?!new|around)|player::Player::(?!new|is_))",
  "ui::state::State::(control|configure|go_to|open_[si]|forget_site|enter|visit|leave|keep_visit|follow_link|take_player)",
  "ui::state::State::(learn|\\w*lesson|restart_step|make_move)",
  "ui::(storage::(aside|sites::(name_for|keep|Kept|own_site$))|terminal::file|assets::(site_at|those_present))",
];
/** Libraries that only late code needs, though early code may hold a call to them. */
const LATE_LIBRARIES =
  /\b(base64|brush_parser|jiff::error|jiff(_core)?::tz::(posix|tzif)|miniz_oxide|peg_runtime|plotters\w*|pulldown_cmark|regex_lite|unicase|saphyr\w*|std::path|tar)::/;
/** Of the functions that JavaScript calls. */
const EARLY_EXPORTS = /^(main|startPage|assistant_changed|__\w+|wasm_bindgen::|\d+$)/;
/**
 * In instructions. The compiler merges functions that are alike under the name of any one of them, so the
 * name of a small one says little about who needs it.
 */
const SMALL = 50;

const isEarlyPath = new RegExp(`^(?!${LATE.join("|")})(${EARLY.join("|")})`);
const functions = readGraph(readFileSync(0, "utf8"));
const kept = new Set();
for (const each of functions.values()) if (isEntry(each)) kept.add(each);
for (const { callees } of kept) for (const callee of callees) if (isKeptWhenCalled(callee)) kept.add(callee);
for (const [symbol, each] of functions) if (each.isDefined && !kept.has(each)) console.log(symbol);

/** Whether it may be called at the start with no direct call to show it. */
function isEntry({ name, size, isExported, isInTable }) {
  if (isExported && EARLY_EXPORTS.test(name)) return true;
  const isEarly =
    !LATE_LIBRARIES.test(name) && !name.includes(" as core::fmt::Debug>") && namesOnlyEarly(name);
  return isInTable && (isEarly || (size <= SMALL && !LATE_LIBRARIES.test(name) && !isOwn(name)) || size <= 4);
}

/** A library's code goes with its caller, whatever type it was made for. So do the traits that we derive.
 * Serde's is so large that it goes with its type. */
function isKeptWhenCalled({ name, size }) {
  const isDerived = / as core::(clone|cmp|default)::/.test(name);
  if (size <= SMALL || isDerived) return true;
  // No key of a site is a date, but each type has code for being given one.
  if (name.includes("DatetimeDeserializer")) return false;
  if (/serde_(core|json)::/.test(name)) return namesOnlyEarly(name);
  return isOwn(name) ? isEarlyPath.test(ownPaths(name)[0]) : !LATE_LIBRARIES.test(name.split(/(?<=.)</)[0]);
}

function namesOnlyEarly(name) {
  return ownPaths(name).every((path) => isEarlyPath.test(path));
}

function isOwn(name) {
  return /^<*sandbatch::/.test(name);
}

function ownPaths(name) {
  return Array.from(name.matchAll(/sandbatch::([\w:]+(>::\w+)?)/g), ([, path]) => path.replace(">", ""));
}

function readGraph(text) {
  const all = new Map();
  const named = (symbol) => {
    if (!all.has(symbol)) {
      const plain = symbol.replace(/\\([0-9a-f]{2})/g, (_, code) => String.fromCharCode(parseInt(code, 16)));
      all.set(symbol, { name: plain.replace(/\[[0-9a-f]+\]/g, ""), callees: [] });
    }
    return all.get(symbol);
  };
  for (const line of text.split("\n")) {
    const [, sized, size] = line.match(/^ {4}(\S+) : (\d+)$/) ?? [];
    const [, symbol, callee, style] = line.match(/^ {2}"([^"]+)"(?: -> "([^"]+)")?(.*)/) ?? [];
    if (sized) named(sized).size = Number(size);
    else if (callee) named(symbol).callees.push(named(callee));
    else if (symbol && /"white"|"gray"/.test(style)) named(symbol).isDefined = true;
    if (style?.includes('"gray"')) named(symbol).isExported = true;
    if (style?.includes("rounded")) named(symbol).isInTable = true;
  }
  return all;
}

-- Usage: nvim --clean --headless -l nvim-run.lua NVIM_DAP ILK SOURCE LINE REQUEST ANSWER
-- Debugs with our configuration for REQUEST, giving ANSWER when it asks for a program or a process,
-- and prints what was seen at LINE. A launched program runs on to its end; an attached one is left.
local plugin, ilk, source, line, request, answer = unpack(arg)
vim.opt.runtimepath:append(plugin)
vim.g.ilk_path = ilk
dofile(vim.fs.dirname(arg[0]) .. "/../nvim/ilk.lua")
local dap = require("dap")
local seen = {}

local function wait_for(what, condition)
  assert(vim.wait(60000, condition, 10), "waited in vain for " .. what)
end

-- The user's part, since nobody can type into a headless editor.
vim.fn.input = function()
  return answer
end
vim.ui.select = function(items, options, choose)
  choose(vim.iter(items):find(function(item)
    local words = vim.split(options.format_item(item), " ", { trimempty = true })
    return item.request == request or words[1] == answer
  end))
end

dap.listeners.after.event_exited.test = function(_, body)
  seen.exitCode = body.exitCode
end

vim.cmd.edit(source)
vim.cmd(line)
dap.toggle_breakpoint()
vim.cmd("1")
dap.continue()

local function variables()
  local frame = dap.session() and dap.session().current_frame
  return frame and frame.scopes and frame.scopes[1].variables
end
wait_for("a stop", variables)
seen.filetype = vim.bo.filetype
seen.cursor = vim.fn.line(".")
seen.variables = vim.empty_dict()
for _, variable in ipairs(variables()) do
  seen.variables[variable.name] = variable.value
end

if request == "launch" then
  dap.continue()
else
  dap.disconnect({ terminateDebuggee = false })
end
wait_for("the end", function()
  return not dap.session()
end)
io.stdout:write(vim.json.encode(seen))

-- Drives `cif lsp` from Neovim, set up by the lines in the manual. Run it from the project's root,
-- with `cif` on the PATH: nvim --clean --headless -l cli/editors/neovim/test.lua

local PATIENCE_MS = 60000

---@param found any
---@param expected any
local function same(found, expected)
  assert(vim.deep_equal(found, expected), vim.inspect({ found = found, expected = expected }))
end

---@param what string
---@param holds fun(): boolean
local function await(what, holds)
  assert(vim.wait(PATIENCE_MS, holds, 10), "waited in vain for " .. what)
end

---@param path string
---@return string
local function line_of(path)
  return vim.api.nvim_buf_get_lines(vim.fn.bufnr(path), 0, 1, true)[1]
end

---@return vim.Diagnostic[]
local function errors()
  return vim.diagnostic.get(0, { severity = vim.diagnostic.severity.ERROR })
end

local manual = table.concat(vim.fn.readfile("docs/editor.md"), "\n")
for lines in manual:gmatch("```lua\n(.-)```") do
  assert(load((lines:gsub("/path/to/cif", "."))))()
end

local root = vim.fn.tempname() .. " Bríd's pack"
local people, words = root .. "/people.cif", root .. "/mots d'été.cif"
local before = 'phrase hello { "Bríd 😀 你好" when me.'
vim.fn.mkdir(root, "p")
vim.fn.writefile({ "[pack]", 'name = "inn"' }, root .. "/pack.toml")
vim.fn.writefile({ "/// Généreux. 😀", "trait shy, kind" }, people)
vim.fn.writefile({ before .. "knid > 0 }" }, words)
vim.cmd.edit(vim.fn.fnameescape(words))

await("a diagnostic", function() return #errors() == 1 end)
same({ errors()[1].col, errors()[1].end_col, errors()[1].code }, { #before, #before + 4, "unknown-name" })
same(vim.fn.synIDattr(vim.fn.synID(1, 1, 1), "name"), "cifDeclaration")
same(vim.fn.synIDattr(vim.fn.synID(1, 17, 1), "name"), "cifText")

-- Completion, in unsaved text that does not parse.
vim.api.nvim_buf_set_text(0, 0, #before, 0, -1, { "kin " })
vim.api.nvim_win_set_cursor(0, { 1, #before + 3 })
local buffer = vim.api.nvim_get_current_buf()
local client = vim.lsp.get_clients({ bufnr = buffer })[1]
local position = vim.lsp.util.make_position_params(0, client.offset_encoding)
local item = assert(client:request_sync("textDocument/completion", position, PATIENCE_MS, buffer)).result.items[1]
same(item.label, "kind")
vim.lsp.util.apply_text_edits({ item.textEdit }, buffer, client.offset_encoding)
vim.api.nvim_buf_set_text(0, 0, -1, 0, -1, { "> 0 }" })
same(line_of(words), before .. "kind > 0 }")
await("the diagnostic to go", function() return #errors() == 0 end)

vim.api.nvim_win_set_cursor(0, { 1, #before })
vim.lsp.buf.rename("généreux")
await("the rename", function() return line_of(words) == before .. "généreux > 0 }" end)
same(vim.api.nvim_buf_get_lines(vim.fn.bufnr(people), 1, 2, true), { "trait shy, généreux" })

client:stop()
await("the server to leave", function() return #vim.lsp.get_clients() == 0 end)
vim.fn.delete(root, "rf")
print("Neovim gets diagnostics, completion and rename\n")

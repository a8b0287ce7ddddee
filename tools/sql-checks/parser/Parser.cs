// Reads one JSON string of T-SQL a line, and answers each with a line of JSON: ScriptDom's errors
// and its whole tree, in SQL Server 2019's grammar. Every check is in TypeScript.
using System;
using System.Collections;
using System.IO;
using System.Text.Json;
using Microsoft.SqlServer.TransactSql.ScriptDom;

using var input = new StreamReader(Console.OpenStandardInput());
using var output = Console.OpenStandardOutput();
while (input.ReadLine() is string line)
{
    using var sql = JsonDocument.Parse(line);
    var tree = new TSql150Parser(initialQuotedIdentifiers: true)
        .Parse(new StringReader(sql.RootElement.GetString()), out var errors);
    using (var json = new Utf8JsonWriter(output))
    {
        json.WriteStartObject();
        json.WriteStartArray("errors");
        foreach (var error in errors)
        {
            json.WriteStartObject();
            json.WriteNumber("line", error.Line);
            json.WriteString("message", error.Message);
            json.WriteEndObject();
        }
        json.WriteEndArray();
        json.WritePropertyName("tree");
        Write(json, tree);
        json.WriteEndObject();
    }
    output.WriteByte((byte)'\n');
}

static void Write(Utf8JsonWriter json, object value)
{
    switch (value)
    {
        case TSqlFragment node:
            json.WriteStartObject();
            json.WriteString("type", node.GetType().Name);
            json.WriteNumber("line", node.StartLine);
            foreach (var property in node.GetType().GetProperties())
            {
                if (property.DeclaringType == typeof(TSqlFragment)) continue;
                if (property.GetIndexParameters().Length > 0) continue;
                var member = property.GetValue(node);
                if (member is null or false or ICollection { Count: 0 }) continue;
                json.WritePropertyName(property.Name);
                Write(json, member);
            }
            json.WriteEndObject();
            break;
        case IList items:
            json.WriteStartArray();
            foreach (var item in items) Write(json, item);
            json.WriteEndArray();
            break;
        default:
            json.WriteStringValue(value?.ToString());
            break;
    }
}

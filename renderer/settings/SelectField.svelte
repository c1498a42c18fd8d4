<script lang="ts" generics="Value extends string">
  interface Props {
    label: string;
    value: Value;
    /** The label of each option, by value. */
    options: Partial<Record<Value, string>>;
    onchange: (value: Value) => unknown;
  }
  const { label, value, options, onchange }: Props = $props();
</script>

<label class="row">
  <span class="spacer">{label}</span>
  <select bind:value={() => value, onchange}>
    {#each Object.entries(options) as [name, text] (name)}<option value={name}>
        {text}
      </option>{/each}
  </select>
</label>

<script lang="ts">
  interface Props {
    label: string;
    isOn: boolean;
    isDisabled?: boolean;
    onchange: (isOn: boolean) => unknown;
  }
  const { label, isOn, isDisabled = false, onchange }: Props = $props();
</script>

<label class="row">
  <span class="spacer">{label}</span>
  <input type="checkbox" disabled={isDisabled} bind:checked={() => isOn, onchange} />
</label>
